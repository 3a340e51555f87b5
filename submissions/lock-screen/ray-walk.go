// From any dot, each direction offers one move at most: the first unused dot on that ray.
package main

import "fmt"

var rows, columns int
var used [16][16]bool
var directions [][2]int

func gcdSquared(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return a * a
}

func extend(y, x, left int) int {
	if left == 0 {
		return 1
	}
	used[y][x] = true
	patterns := 0
	for _, d := range directions {
		for v, u := y+d[0], x+d[1]; v >= 0 && v < rows && u >= 0 && u < columns; v, u = v+d[0], u+d[1] {
			if !used[v][u] {
				patterns += extend(v, u, left-1)
				break
			}
		}
	}
	used[y][x] = false
	return patterns
}

func main() {
	var dots, patterns int
	fmt.Scanf("%d,%d,%d", &rows, &columns, &dots)
	for dy := 1 - rows; dy < rows; dy++ {
		for dx := 1 - columns; dx < columns; dx++ {
			if gcdSquared(dy, dx) == 1 {
				directions = append(directions, [2]int{dy, dx})
			}
		}
	}
	for dot := 0; dot < rows*columns; dot++ {
		patterns += extend(dot/columns, dot%columns, dots-1)
	}
	fmt.Println(patterns)
}
