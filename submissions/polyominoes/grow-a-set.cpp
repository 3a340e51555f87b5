// Grows every shape by a square, and keeps the least of each shape's four turns.
#include <algorithm>
#include <iostream>
#include <set>
#include <vector>
using Shape = std::vector<std::pair<signed char, signed char>>;

static Shape least_turn(Shape shape) {
    Shape least;
    for (int turn = 0; turn < 4; turn++) {
        for (auto &cell : shape) cell = {cell.second, -cell.first};
        std::sort(shape.begin(), shape.end());
        auto [left, top] = shape[0];
        for (auto &[x, y] : shape) x -= left, y -= top;
        if (!turn || shape < least) least = shape;
    }
    return least;
}

int main() {
    int n;
    std::cin >> n;
    std::set<Shape> shapes{{{0, 0}}};
    while (--n) {
        std::set<Shape> grown;
        for (const Shape &shape : shapes)
            for (auto [x, y] : shape)
                for (auto cell : Shape{{x + 1, y}, {x - 1, y}, {x, y + 1}, {x, y - 1}})
                    if (!std::binary_search(shape.begin(), shape.end(), cell)) {
                        Shape larger = shape;
                        larger.push_back(cell);
                        grown.insert(least_turn(larger));
                    }
        shapes.swap(grown);
    }
    std::cout << shapes.size() << '\n';
}
