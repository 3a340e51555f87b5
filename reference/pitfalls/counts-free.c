#include "shapes.h"

int main(void) { return print_count(8); }
