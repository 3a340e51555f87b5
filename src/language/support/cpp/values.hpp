// How values come and go. It is included before the answer, whose macros it must not meet.
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <bit>
#include <bitset>
#include <cassert>
#include <cfloat>
#include <climits>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <functional>
#include <iomanip>
#include <iostream>
#include <limits>
#include <list>
#include <map>
#include <memory>
#include <numeric>
#include <optional>
#include <queue>
#include <random>
#include <ranges>
#include <set>
#include <sstream>
#include <stack>
#include <string>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <variant>
#include <vector>

namespace underpar {

constexpr int MISMATCH = 65;
constexpr std::size_t MOST_NODES = 1000000;

inline std::string output{"\0returned\0", 10};
// The nodes of this call's arguments.
inline std::vector<void*> made;

template <class T> concept List = requires(T node) { node->next; node->val; };
template <class T> concept Tree = requires(T node) { node->left; node->val; };
template <class T> concept Nary = requires(T node) { node->children; node->val; };
template <class T> concept Table = Nary<T> || requires(T node) { node->neighbors; node->val; };
template <class T> concept Map = requires { typename T::mapped_type; };
template <class T> concept Optional = requires(T value) { value.has_value(); };
template <class T> concept Text = std::is_convertible_v<const T&, std::string_view>;

// This is compiled with every answer, so it keeps to the library's cheap parts, and the larger functions are not inlined.
[[gnu::noinline]] inline std::string next() {
    std::string token;
    for (int byte; (byte = getchar_unlocked()) > ' ';) token += static_cast<char>(byte);
    return token;
}

inline int next_number() { return std::atoi(next().c_str()); }

inline void expect(bool fits) {
    if (fits) return;
    std::fputs("underpar: the type of one of its parameters cannot hold what it is given\n", stderr);
    std::_Exit(MISMATCH);
}

[[gnu::noinline]] inline std::string unhex(const std::string& token) {
    const auto digit = [&](std::size_t at) { return token[at] - (token[at] > '9' ? 'a' - 10 : '0'); };
    std::string text;
    for (std::size_t at = 1; at < token.size(); at += 2) text += static_cast<char>(digit(at) * 16 + digit(at + 1));
    return text;
}

template <class Node> auto links(Node* node) {
    if constexpr (Tree<Node*>) return std::array{&node->left, &node->right};
    else return std::array{&node->next};
}

template <class Node> Node* read_nodes(std::size_t count) {
    std::vector<Node*> nodes(count * 2 + 1);
    for (std::size_t at = 0; at < count; at++) {
        const std::string token = next();
        if (token == "n") continue;
        if constexpr (std::is_default_constructible_v<Node>) nodes[at] = new Node();
        else if constexpr (requires { Node{0}; }) nodes[at] = new Node{0};
        else if constexpr (Tree<Node*>) nodes[at] = new Node{0, nullptr, nullptr};
        else nodes[at] = new Node{0, nullptr};
        nodes[at]->val = std::atoi(token.c_str() + 1);
        made.push_back(nodes[at]);
    }
    std::size_t child = 1;
    for (Node* node : nodes) {
        if (node) for (auto link : links(node)) *link = nodes[child++];
    }
    return nodes[0];
}

template <class Node> auto& table_links(Node* node) {
    if constexpr (Nary<Node*>) return node->children;
    else return node->neighbors;
}

template <class Node> Node* read_table(const std::vector<std::vector<int>>& rows) {
    std::vector<Node*> nodes;
    for (const auto& row : rows) nodes.push_back(new Node()), nodes.back()->val = row[0];
    for (std::size_t at = 0; at < rows.size(); at++) {
        for (std::size_t link = 1; link < rows[at].size(); link++) table_links(nodes[at]).push_back(nodes[rows[at][link]]);
    }
    made.insert(made.end(), nodes.begin(), nodes.end());
    return rows.empty() ? nullptr : nodes[0];
}

template <class T> T read(const std::string& token = next()) {
    const char kind = token[0];
    const char* body = token.c_str() + 1;
    if constexpr (std::is_same_v<T, bool>) {
        return expect(kind == 't' || kind == 'f'), kind == 't';
    } else if constexpr (std::is_same_v<T, char>) {
        return expect(kind == 's' && token.size() == 3), unhex(token)[0];
    } else if constexpr (std::is_floating_point_v<T>) {
        return expect(kind == 'd' || kind == 'i'), static_cast<T>(std::strtod(body, nullptr));
    } else if constexpr (std::is_integral_v<T>) {
        return expect(kind == 'i' || (kind == 'l' && sizeof(T) >= 8)), static_cast<T>(std::strtoll(body, nullptr, 10));
    } else if constexpr (std::is_same_v<T, std::string>) {
        return expect(kind == 's'), unhex(token);
    } else if constexpr (std::is_same_v<T, std::string_view>) {
        return *new std::string(read<std::string>(token));
    } else if constexpr (Text<T>) {
        return (new std::string(read<std::string>(token)))->data();
    } else if constexpr (Optional<T>) {
        return kind == 'n' ? T() : T(read<typename T::value_type>(token));
    } else if constexpr (Table<T>) {
        expect(kind == 'N' || kind == 'G');
        return read_table<std::remove_cv_t<std::remove_pointer_t<T>>>(read<std::vector<std::vector<int>>>("a" + token.substr(1)));
    } else if constexpr (List<T> || Tree<T>) {
        using Node = std::remove_cv_t<std::remove_pointer_t<T>>;
        if (kind == 'r') return static_cast<Node*>(made[std::atoi(body)]);
        if (kind == 'n') return nullptr;
        if (kind != 'C') return expect(kind == (Tree<T> ? 'T' : 'L')), read_nodes<Node>(std::atoi(body));
        T head = read<T>(next());
        *links(static_cast<Node*>(made.back()))[0] = static_cast<Node*>(made[std::atoi(body)]);
        return head;
    } else {
        expect(kind == (Map<T> ? 'm' : 'a'));
        T items;
        for (int left = std::atoi(body); left > 0; left--) {
            if constexpr (Map<T>) {
                auto key = read<typename T::key_type>();
                items.emplace(std::move(key), read<typename T::mapped_type>());
            } else if constexpr (requires(typename T::value_type item) { items.push_back(std::move(item)); }) {
                items.push_back(read<typename T::value_type>());
            } else {
                items.insert(items.end(), read<typename T::value_type>());
            }
        }
        return items;
    }
}

// In braces, they are read in order.
template <class... T> std::tuple<T...> read_all(std::tuple<T...>*) { return std::tuple<T...>{read<T>()...}; }

[[gnu::noinline]] inline void write_head(char kind, const char* body = "") {
    const char head[] = {' ', kind, '\0'};
    output.append(head).append(body);
}

[[gnu::noinline]] inline void write_number(char kind, long long number) { write_head(kind, std::to_string(number).c_str()); }

template <class T> void write(const T& value) {
    if constexpr (std::is_null_pointer_v<T>) {
        write_head('n');
    } else if constexpr (std::is_same_v<T, bool>) {
        write_head(value ? 't' : 'f');
    } else if constexpr (std::is_same_v<T, char>) {
        write(std::string(1, value));
    } else if constexpr (std::is_floating_point_v<T>) {
        char digits[32];
        std::snprintf(digits, sizeof digits, "%.17g", static_cast<double>(value));
        write_head('d', digits);
    } else if constexpr (std::is_integral_v<T>) {
        write_number('i', static_cast<long long>(value));
    } else if constexpr (Text<T>) {
        write_head('s');
        for (unsigned char byte : std::string_view(value)) (output += "0123456789abcdef"[byte >> 4]) += "0123456789abcdef"[byte & 15];
    } else if constexpr (Optional<T>) {
        value ? write(*value) : write(nullptr);
    } else if constexpr (Table<T>) {
        if (!value) return write(nullptr);
        const std::set<const void*> given(made.begin(), made.end());
        std::vector<T> nodes{value};
        std::map<T, int> indices{{value, 0}};
        std::vector<std::vector<int>> rows;
        for (std::size_t at = 0; at < nodes.size(); at++) {
            rows.push_back({static_cast<int>(given.count(nodes[at])), nodes[at]->val});
            for (T other : table_links(nodes[at])) {
                if (indices.emplace(other, nodes.size()).second) nodes.push_back(other);
                rows.back().push_back(indices[other]);
            }
        }
        write_head('N'), write(rows);
    } else if constexpr (List<T> || Tree<T>) {
        std::vector<T> nodes{value};
        for (std::size_t at = 0; at < nodes.size(); at++) {
            if (nodes.size() > MOST_NODES * (1 + Tree<T>) + 1) return write_head('o');
            if (nodes[at]) for (auto link : links(nodes[at])) nodes.push_back(*link);
        }
        write_number(Tree<T> ? 'T' : 'L', nodes.size());
        for (T node : nodes) node ? write(node->val) : write(nullptr);
    } else if constexpr (Map<T>) {
        write_number('m', value.size());
        for (const auto& [key, item] : value) write(key), write(item);
    } else if constexpr (requires { value.begin(); }) {
        write_number('a', value.size());
        for (const typename T::value_type& item : value) write(item);
    } else {
        write_number('a', std::tuple_size_v<T>);
        std::apply([](const auto&... items) { (write(items), ...); }, value);
    }
}

// Says which of the arguments' nodes it is.
inline void write_node(const void* node) {
    if (!node) return write_head('n');
    write_number('r', std::find(made.begin(), made.end(), node) - made.begin());
}

// A function's own parameter types, where they can be told and are as many as `Declared`.
template <class Declared, class R, class... P> requires(sizeof...(P) == std::tuple_size_v<Declared>)
std::tuple<std::decay_t<P>...>* parameters(R (*)(P...));
template <class Declared, class R, class C, class... P> requires(sizeof...(P) == std::tuple_size_v<Declared>)
std::tuple<std::decay_t<P>...>* parameters(R (C::*)(P...));
template <class Declared, class R, class C, class... P> requires(sizeof...(P) == std::tuple_size_v<Declared>)
std::tuple<std::decay_t<P>...>* parameters(R (C::*)(P...) const);

template <class Declared, class Probe> auto read_arguments(Probe) {
    made.clear();
    if constexpr (std::is_invocable_v<Probe, Declared>) return read_all(std::invoke_result_t<Probe, Declared>());
    else return read_all(static_cast<Declared*>(nullptr));
}

// Gives where the results go. What the answer prints goes to stderr.
inline int start() {
    // An answer may have a function of its own called `dup`.
    const int results = fcntl(1, F_DUPFD, 3);
    dup2(2, 1);
    std::setvbuf(stdout, nullptr, _IOLBF, 0);
    return results;
}

inline void finish(int results) {
    std::FILE* file = fdopen(results, "w");
    std::fwrite(output.data(), 1, output.size(), file);
    std::fclose(file);
}

}  // namespace underpar
