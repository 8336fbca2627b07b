#!/bin/sh
# Prints the name of a Clang that can build the engine under the sanitizers, or fails if there is none.
program='#include <cstddef>
static_assert(__clang_major__ >= 16, "older ones cannot compile the ranges of libstdc++");
int main() {}'
for compiler in clang++-19 clang++; do
    if echo "$program" | "$compiler" -fsanitize=address,undefined -x c++ - -o /dev/null 2>/dev/null; then
        echo "$compiler"
        exit 0
    fi
done
exit 1
