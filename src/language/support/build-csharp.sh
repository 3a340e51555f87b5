#!/bin/sh
# Compiles OUT/main.dll with the .NET SDK's compiler, or Mono's. Arguments: TOOLCHAIN BIN OUT, and the compiler's own.
set -eu
toolchain=$1 bin=$2 out=$3
shift 3

if [ "${toolchain##*/}" = mono ]; then
    # Seen only if it fails. Mono must read /proc/self, which in `restricted` only the first process may.
    echo 'Mono compiles C# 6 and part of 7. Newer code needs the .NET SDK.' >&2
    exec mcs -optimize -debug -unsafe -warn:0 -codepage:utf8 -langversion:latest -r:System.Numerics -out:"$out/main.dll" "$@"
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
