//! Answers that take their input as arguments, and answers that are functions.

use crate::course::{Course, assert_verdict, entry};

/// A wrapper must work without starting another program.
const SETTINGS: &str = r#"
fields = ","
styles = ["args", "fn", "fnstr"]
[rules]                             # each is optional
other_programs = false
"#;
const SUM: (&str, &str) = ("-3,10", "7");
/// What every language writes for [1e21, 0.1, -1.5e-7, true, false, "é", [1, [2, 3]]].
const VALUES: (&str, &str) = ("1", "1000000000000000000000\n0.1\n-0.00000015\n1\n0\né\n1 2 3");
/// An integer too long for 64 bits, plus one.
const BIG: (&str, &str) = ("-100000000000000000000002", "-100000000000000000000001");
const JOIN: (&str, &str) = ("é,b", "éb");
const REVERSED: (&str, &str) = ("10,2", "2,01");
const COUNT: (&str, &str) = ("3", "1\n2\n3");
const NOTHING: (&str, &str) = ("1", "");

/// Judges each source, named `N.suffix`, on one case. Returns the results, in order.
fn judge(suffix: &str, case: (&str, &str), sources: &[&str]) -> Vec<serde_json::Value> {
    let course = Course::trial(SETTINGS, &[case]);
    let names: Vec<_> = (0..sources.len()).map(|index| format!("{index}.{suffix}")).collect();
    for (name, source) in names.iter().zip(sources) {
        course.submit(name, source);
    }
    let board = course.board(&[]);
    names.iter().map(|name| entry(&board, name).clone()).collect()
}

#[track_caller]
fn accepts(suffix: &str, case: (&str, &str), sources: &[&str]) {
    for (result, source) in judge(suffix, case, sources).iter().zip(sources) {
        assert_eq!(result["verdict"], "accepted", "{source:?}\n{result:#}");
    }
}

/// Asserts that each source fails with `verdict`, and that `message` is reported.
#[track_caller]
fn refuses(suffix: &str, verdict: &str, message: &str, sources: &[&str]) {
    for result in judge(suffix, SUM, sources) {
        assert_verdict(&result, verdict);
        assert!(result.to_string().contains(message), "no {message:?} in {result:#}");
    }
}

/// Each source defines two unrelated functions, of which only the first is right.
#[track_caller]
fn cannot_tell(suffix: &str, sources: &[&str]) {
    for result in judge(suffix, SUM, sources) {
        assert_eq!(result["diagnosis"]["kind"], "unclear-function", "{result:#}");
        assert!(result["cases"][0]["evidence"]["stderr"].as_str().unwrap().contains("f, g"), "{result:#}");
    }
}

#[test]
fn flags_on_the_first_line_count_if_it_names_the_language() {
    accepts(
        "args.sh",
        SUM,
        &["#!/bin/bash -f\ntouch(){ >a;};touch;set *;[ \"$1\" = '*' ]&&echo 7", "#!/usr/bin/env other -n\necho 7"],
    );
    refuses(
        "args.sh",
        "runtime-error",
        "status 1",
        &["#!/bin/sh -e\nfalse\necho 7", "#!/usr/bin/env -S bash -e -u # strict\r\nfalse\r\necho 7\r\n"],
    );
}

#[test]
#[ignore = "needs gawk, PHP and Python 2"]
fn the_start_of_a_file_means_what_it_does_elsewhere() {
    let big = Course::trial("", &[("70", "1180591620717411303425")]);
    let lines = ["/usr/bin/gawk -Mf", "/usr/bin/awk -M -f", "/usr/bin/env -S gawk -M -E", "awk -M"];
    for (at, line) in lines.iter().enumerate() {
        big.assert_verdicts(&[(&format!("{at}.awk"), &format!("#!{line}\n$0=2^$1+1"), "accepted")]);
    }
    Course::trial("", &[("", "é0.33")]).assert_verdicts(&[
        ("a.py2", "\u{feff}print'é0.33'", "accepted"),
        ("a.php", "#!/usr/bin/php -d precision=2\né<?=1/3;", "accepted"),
    ]);
    accepts("fn.py2", ("1", "é"), &["\u{feff}lambda n:'é'"]);
}

#[test]
fn fields_are_arguments() {
    accepts("args.sh", SUM, &["echo $[$1+$2]"]);
    accepts("args.sh", ("a b,*,$HOME", "3 a b * $HOME"), &[r#"echo "$# $*""#]);
    accepts("args.c", SUM, &[r#"main(c,v)char**v;{printf("%d",atoi(v[1])+atoi(v[2]));}"#]);
}

/// What is the same in Python 2 and 3.
fn any_python(extension: &str, program: &str) {
    let suffix = &format!("fn.{extension}");
    accepts(
        suffix,
        SUM,
        &[
            "lambda a,b:a+b",
            "f=lambda a,b,o=1:b and f(a+o,b-o)or a;",
            "from fractions import*\np=lambda a,b:Fraction(a)+b",
            "from os import*;sys=line=MARKER=0;lambda a,b:a+b # f\n",
            "g=abs\r\ndef f(a,b):\r\n print(a+g(b))\r\n return 0\r\n",
            "from operator import add",
            "lambda a,b:float(a+b)",
            "lambda a,b:add(a,b)\nfrom operator import*",
            "f=lambda a,b:add(a,b)*1\nfrom operator import add,mul as unused,add",
            "lambda a,b:g(a)+b+K\ng=lambda n:n-1\nK=1",
            "def f(a,b):return g(a)+b\ndef g(n):return h(n)\ndef h(n):return n",
            "f=lambda a,b:T[0]+a+b\ng=lambda n:n\nT=[]\nfor i in 0,1:T.append(g(i))",
            "f=lambda a,b:a+b\ng=lambda a,b:0\nf",
            "unused=lambda:0\nf=lambda a,b:a+b",
            &format!("#!/usr/bin/env -S {program} -O\ndef f(a,b):assert 0;return a+b"),
        ],
    );
    accepts(suffix, ("998", "1"), &["f=lambda n:n<2or f(n-1)"]);
    accepts(suffix, VALUES, &[r#"lambda n:[1e21,.1,-1.5e-7,n>0,n<0,u"\xe9",(1,[2,3])]"#]);
    accepts(suffix, BIG, &["lambda n:n+1"]);
    accepts(suffix, JOIN, &["lambda a,b:a+b"]);
    accepts(suffix, COUNT, &["lambda n:(i+1for i in range(n))"]);
    accepts(suffix, NOTHING, &["lambda n:None", "lambda n:[]"]);
    accepts(&format!("fnstr.{extension}"), REVERSED, &["lambda s:s[::-1]"]);
    refuses(suffix, "runtime-error", "must end with a function", &["x=1", "import os", ""]);
    cannot_tell(suffix, &["f=lambda a,b:a+b\ng=lambda a,b:a-b"]);
    refuses(suffix, "runtime-error", "NameError", &["lambda a,b:sys"]);
}

#[test]
#[ignore = "needs Python 3"]
fn python_functions() {
    any_python("py", "python3.12");
    accepts("fn.py", SUM, &["def f(a,b):open(1,'w').write(str(a+b))"]);
}

#[test]
#[ignore = "needs PyPy"]
fn pypy_functions() {
    any_python("pypy", "pypy3");
}

#[test]
#[ignore = "needs Python 2"]
fn python2_functions() {
    any_python("py2", "python");
    accepts("fn.py2", SUM, &["def f(a,b):print a+b,", "lambda a,b:`(a+b)*3/2-3`"]);
}

#[test]
#[ignore = "needs Node.js"]
fn javascript_functions() {
    accepts(
        "fn.js",
        SUM,
        &[
            "(a,b)=>a+b",
            "f=(a,b,o=1)=>b?f(a+o,b-o):a;",
            "a=>b=>a+b",
            "(a,s=0)=>b=>a+b+s",
            "(a,b=0)=>a+b",
            "(a,s=Math.abs(a))=>b=>b-s",
            "(a,t)=>b=>(t=a+b,t)",
            "(a,s=[])=>(s.push(a),b=>s[0]+b)",
            "(a,s=0)=>(g=b=>b?g(b-1)+1:a+s)",
            "a=>(b=>a+b)",
            "(a,s=[])=>s.push(a)&&(b=>s[0]+b)",
            "function(a,s=[]){s.push(a);return function(b){return s[0]+b}}",
            "g=b=>x+b;(a,s=0)=>(x=a+s,g)",
            "(a,b=0)=>(g=x=>x)(a+b)",
            "(a,b=0)=>(g=x=>x,g(a+b))",
            "(a,b=0)=>[a].map(x=>x+b)",
            "(a,b)=>g(a)+b\ng=n=>n",
            "(a,b)=>g(a)+b+K,g=n=>n-1,K=1",
            "f=(a,b)=>g(a)+b;g=n=>h(n);h=n=>n",
            "function(a,b){return g(a)+b}\nfunction g(n){return n}",
            "const f=(a,b)=>g(a)+b+K,K=0,g=n=>n // g;\n",
            "function f(a,b){return util.format(a+b)}\nconst util=require('util')",
            "for(i=0,T=[];i<2;i++)T[i]=i\nif(T)K=0;else K=1\nf=(a,b)=>a+b\n+K",
            "s=`;\n,`;r=/,;/;f=(a,b)=>a+b+s.length-3",
            "f=(a,b)=>a+b;g=(a,b)=>0;f",
            "const g=x=>x,\n  h=x=>x,\n  k=x=>h(x),\n  f=(a,b)=>\n    g(a)+k(b);\n",
            "do i=0;while(i)\nclass A{static g(x){return x}}\nfunction f(a,b){\n  let c=A.g(a);\n  return c+b;\n}\nmodule.exports=f;\n",
            "#!/usr/bin/env -S node --expose-gc\n(a,b)=>gc()||a+b",
            "(...a)=>eval(a.join`+`)",
            "function(a,b){return a+b} // function g(){}",
            "g=x=>x\r\nfunction f(a,b){var c=a+b;return g(c)};\r\n",
            "function g(x){return x};(a,b)=>g(a+b)",
            "const g=x=>x,f=(a,b,c=0)=>g(a+b)",
            "let g=x=>x\nf=(a,b)=>g(a+b)",
            "(a,b)=>{with(Math)String=process=line=console.log(a+abs(b))}",
            "async(a,b)=>require('util').format(a+b)",
        ],
    );
    accepts("fn.js", VALUES, &["n=>[1e21,.1,-1.5e-7,n>0,n<0,'é',[1n,[2,3]]]"]);
    accepts("fn.js", BIG, &["n=>n+1n"]);
    accepts("fn.js", JOIN, &["(a,b)=>a+b"]);
    accepts("fn.js", COUNT, &["function*(n){for(i=0;i++<n;)yield i}"]);
    accepts("fn.js", NOTHING, &["n=>{}", "n=>null", "n=>[]"]);
    accepts("fnstr.js", REVERSED, &["s=>[...s].reverse().join``"]);
    refuses("fn.js", "runtime-error", "must end with a function", &["x=1", ""]);
    cannot_tell("fn.js", &["f=(a,b)=>a+b\ng=(a,b)=>a-b"]);
    accepts(
        "fn.js",
        ("1,2,4", "7"),
        &["(a,t)=>b=>c=>a+b+c", "(a,b)=>c=>a+b+c", "a=>(b,c=0)=>a+b+c", "(a,b,t)=>c=>a+b+c"],
    );
    refuses("fn.js", "runtime-error", "ReferenceError", &["(a,b)=>readFileSync"]);
}

#[test]
#[ignore = "needs Ruby"]
fn ruby_functions() {
    accepts(
        "fn.rb",
        SUM,
        &[
            "->a,b{a+b}",
            "f=->a,b,o=1{b>0?f[a+o,b-o]:a};",
            "proc{_1+_2} # f\n",
            "def line(x)x end\r\ndef f a,b\r\nline a+b\r\nend\r\n",
            "require'set';lambda{|*a|$><<Set[*a].sum;0}",
            "->a,b{Rational a+b}",
            "->a,b{Set[a,b].sum}\nrequire'set'",
            "'é';->a,b{g(a)+b};def g(n)n end",
            "def f(a,b)$g[a]+b end\n$g=->n{n}",
            "#!ruby -rprime\n->a,b{Prime.first(4).last}",
        ],
    );
    accepts("fn.rb", VALUES, &["->n{$,='x';[1e21,0.1,-1.5e-7,n>0,n<0,'é',[1,2..3]]}"]);
    accepts("fn.rb", BIG, &["->n{n+1}"]);
    accepts("fn.rb", JOIN, &["->a,b{a[0]<<b}"]);
    accepts("fn.rb", COUNT, &["->n{1.upto n}"]);
    accepts("fn.rb", NOTHING, &["->n{}", "->n{[]}"]);
    accepts("fnstr.rb", REVERSED, &["->s{s.reverse}"]);
    refuses("fn.rb", "runtime-error", "must end with a function", &["x=1", ""]);
    cannot_tell("fn.rb", &["f=->a,b{a+b}\ng=->a,b{a-b}"]);
    refuses("fn.rb", "runtime-error", "NameError", &["->a,b{path}"]);
}

#[test]
#[ignore = "needs Perl"]
fn perl_functions() {
    accepts(
        "fn.pl",
        SUM,
        &[
            "sub{$_[0]+pop}",
            "sub f{my($a,$b)=@_;$b?f($a+1,$b-1):$a};# sub f{}\n",
            "$f=sub{pop()+pop};",
            "sub g{pop};sub{g(@_)+shift}",
            "$g=sub{pop};\r\nsub f{'};#';&$g+pop}\r\n",
            "sub{g(@_)+shift};sub g{pop}",
            "sub f{g(@_)+shift}sub g{pop}",
            "sub{&$g+pop};$g=sub{pop}",
            "sub{sum(@_)};use List::Util sum",
            "#!perl -l -MList::Util=sum -M5.010\nsub{say sum@_}",
            "sub{0+<DATA>}\n__DATA__\n7",
            "use 5.01;sub f{say$_[0]+pop}",
            "use List::Util sum;sub{$,=$\\=$text=1;sum@_}",
        ],
    );
    accepts("fn.pl", VALUES, &["sub{1e21,.1,-1.5e-7,1>0,1<0,'é',[1,[2,3]]}"]);
    accepts("fn.pl", ("1", "0.30000000000000004\n007\n18446744073709551615"), &["sub{$_='007';$x=$_+1;.1+.2,$_,~0}"]);
    accepts("fn.pl", BIG, &["sub{1+pop}"]);
    accepts("fn.pl", JOIN, &["sub{join'',@_}"]);
    accepts("fn.pl", COUNT, &["sub{1..pop}", "sub{[1..pop]}"]);
    accepts("fn.pl", NOTHING, &["sub{}", "sub{undef}"]);
    accepts("fnstr.pl", REVERSED, &["sub{scalar reverse pop}"]);
    refuses("fn.pl", "runtime-error", "must end with a function", &["$x=1"]);
    cannot_tell("fn.pl", &["sub f{pop()+pop}sub g{0}"]);
    accepts("fn.pl", ("70", "1180591620717411303424"), &["#!perl -Mbigint\nsub{2**pop}"]);
    refuses("fn.pl", "runtime-error", "Illegal division", &["sub{1/$path}"]);
}

#[test]
#[ignore = "needs GHC"]
fn haskell_functions() {
    accepts(
        "fn.hs",
        SUM,
        &[
            "(+)",
            "f a b=g a+b+k\ng::Int->Int\ng 0=0\ng n=n\nk=0",
            "\\a b->g a+b;g=id\nimport Data.List",
            "(#)::Int->Int->Int\na#b=sum$sort[a,b]\nimport Data.List",
            "#!/usr/bin/env runghc -XLambdaCase\n\\case a->(a+)",
            "a#0=a\r\na#b|b>0,let c=a+1=c#(b-1) -- f=1\r\n",
            "import Data.List;g=genericLength;\\a b->a+g[1..b];",
            "f a b=print$c+d where c=a;d=length[1..b]",
            "{-# LANGUAGE LambdaCase #-}\na`f`b=Just$(\\case x->x/1)a+b",
        ],
    );
    accepts(
        "fn.hs",
        ("1", "1000000000000000000000 0.1 -0.00000015\n1 0\né"),
        &["f n=([1e21,0.1,-1.5e-7],[n>0,n<0],\"é\")"],
    );
    accepts("fn.hs", BIG, &["f=succ"]);
    accepts("fn.hs", JOIN, &["(#)=(++)"]);
    accepts("fn.hs", ("abc", "3"), &["f=length"]);
    accepts("fn.hs", ("90", "2880067194370816120"), &["l=0:scanl(+)1l\n(l!!)"]);
    accepts("fn.hs", COUNT, &["f::Int->[Int]\nf n=[1..n]"]);
    accepts("fn.hs", NOTHING, &["f n=Nothing"]);
    accepts("fnstr.hs", REVERSED, &["reverse"]);
    refuses("fn.hs", "compile-error", "must end with a function", &["import Data.List"]);
    cannot_tell("fn.hs", &["f a b=a+b\ng a b=a-b"]);
}
