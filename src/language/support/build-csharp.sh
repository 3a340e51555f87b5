#!/bin/sh
# Compiles OUT/main.dll with the .NET SDK's compiler, or Mono's. Arguments: TOOLCHAIN BIN OUT, and the compiler's own.
set -eu
toolchain=$1 bin=$2 out=$3
shift 3

if [ "${toolchain##*/}" = mono ]; then
    mcs -optimize -debug -unsafe -warn:0 -codepage:utf8 -langversion:latest -r:System.Numerics -out:"$out/main.dll" "$@" \
        >said 2>&1 && exit
    if grep -qE 'error CS(1519|1525|1644)|CS0246.*PriorityQueue' said; then
        echo 'Mono knows C# 6 and part of 7, so this may need the .NET SDK.'
    fi
    cat said
    exit 1
fi

newest() {
    printf '%s\n' "$@" | sort -V | tail -n 1
}
compiler=$(newest "$bin"/sdk/*/Roslyn/bincore/csc.dll)
runtime=$(newest "$bin"/shared/Microsoft.NETCore.App/*)
for library in "$(newest "$bin"/packs/Microsoft.NETCore.App.Ref/*/ref/*)"/*.dll; do
    set -- "$@" "-r:$library"
done
# What a new project has.
printf 'global using System%s;\n' '' .Collections.Generic .IO .Linq .Threading .Threading.Tasks >Usings.cs
printf '{"runtimeOptions": {"framework": {"name": "Microsoft.NETCore.App", "version": "%s"}}}' "${runtime##*/}" \
    >"$out/main.runtimeconfig.json"
exec "$toolchain" "$compiler" -nologo -optimize -debug:embedded -unsafe -warn:0 -langversion:latest -fullpaths \
    -out:"$out/main.dll" Usings.cs "$@"
