#!/bin/sh
# Builds a Haskell function answer. Usage: build-haskell.sh GHC SOURCE DIR OUT [FLAG...]
set -eu
ghc=$1 source=$2 dir=$3 out=$4
shift 4

build() {
    "$ghc" -O -v0 -w -i. "-i$dir" -outputdir objects -optl-s -o "$out/main" "$dir/Caller.hs" "$@"
}

"$ghc" -v0 -w -ignore-dot-ghci -e Prepare.main "$dir/Prepare.hs" <"$source" >Answer.hs

# In a whole program, the call would settle the type of `f=length`; from another module it cannot. Lifting
# the restriction comes second, because a list that memoises is then no longer shared.
build "$@" 2>errors || build "$@" -XNoMonomorphismRestriction 2>/dev/null || {
    cat errors >&2
    exit 1
}
