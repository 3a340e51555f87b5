//! How values come and go. It is prebuilt as a crate, so what is not generic is compiled only once.

use std::any::type_name;
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::fmt::Write as _;
use std::io::Write as _;
use std::os::fd::FromRawFd;
use std::rc::Rc;

const MISMATCH: i32 = 65;

extern "C" {
    fn dup(old: i32) -> i32;
    fn dup2(old: i32, new: i32) -> i32;
}

pub type Tokens = std::iter::Peekable<std::str::SplitAsciiWhitespace<'static>>;

pub trait Argument {
    fn read(tokens: &mut Tokens) -> Self;
}

pub trait Answer {
    fn write(&self, out: &mut String);
}

/// A node that is passed as `Rc<RefCell<Self>>`, for which only this crate may implement the traits above.
pub trait Tree: Sized {
    fn read_tree(tokens: &mut Tokens) -> Rc<RefCell<Self>>;
    fn write_tree(root: &Rc<RefCell<Self>>, out: &mut String);
}

/// Has `call` make each call, by its method's number. What that prints goes to stderr.
pub fn run(call: &mut dyn FnMut(usize, &mut Tokens, &mut String)) {
    // SAFETY: `dup` gives a descriptor that nothing else owns.
    let mut results = unsafe { std::fs::File::from_raw_fd(dup(1)) };
    // SAFETY: both are open.
    unsafe { dup2(2, 1) };
    let input: &str = Box::leak(std::io::read_to_string(std::io::stdin()).unwrap().into());
    let mut tokens = input.split_ascii_whitespace().peekable();
    let mut out = String::from("\0returned\0");
    for _ in 0..parse::<usize>(tokens.next().unwrap()) {
        call(parse(tokens.next().unwrap()), &mut tokens, &mut out);
    }
    results.write_all(out.as_bytes()).unwrap();
}

fn mismatch(type_name: &str) -> ! {
    eprintln!("underpar: its {type_name} cannot hold what it is given");
    std::process::exit(MISMATCH)
}

fn parse<T: std::str::FromStr>(text: &str) -> T {
    text.parse().unwrap_or_else(|_| mismatch(type_name::<T>()))
}

/// The rest of the next token, which is of one of these kinds.
fn body(tokens: &mut Tokens, kinds: &str, type_name: &str) -> &'static str {
    let (kind, body) = tokens.next().unwrap().split_at(1);
    if !kinds.contains(kind) {
        mismatch(type_name);
    }
    body
}

fn read_count(tokens: &mut Tokens, kind: &str, type_name: &str) -> usize {
    parse(body(tokens, kind, type_name))
}

fn write_count(kind: char, count: usize, out: &mut String) {
    write!(out, " {kind}{count}").unwrap();
}

fn read_null(tokens: &mut Tokens) -> bool {
    tokens.next_if(|token| ["n", "L0", "T0"].contains(token)).is_some()
}

pub fn read_items<T, Item: Argument, All: FromIterator<Item>>(tokens: &mut Tokens, kind: &str) -> All {
    (0..read_count(tokens, kind, type_name::<T>())).map(|_| Item::read(tokens)).collect()
}

pub fn write_items(kind: char, items: impl ExactSizeIterator<Item = impl Answer>, out: &mut String) {
    write_count(kind, items.len(), out);
    items.for_each(|item| item.write(out));
}

macro_rules! numbers {
    ($reads:literal, $writes:literal: $($type:ty)*) => {$(
        impl Argument for $type {
            fn read(tokens: &mut Tokens) -> Self {
                parse(body(tokens, $reads, type_name::<Self>()))
            }
        }

        impl Answer for $type {
            fn write(&self, out: &mut String) {
                write!(out, " {}{self:?}", $writes).unwrap();
            }
        }
    )*};
}

numbers!("i", 'i': i8 u8 i16 u16 i32 u32);
numbers!("il", 'i': i64 u64 i128 u128 isize usize);
numbers!("id", 'd': f32 f64);

macro_rules! collections {
    ($($type:ident: $($bound:path),*;)*) => {$(
        impl<T: Argument $(+ $bound)*> Argument for $type<T> {
            fn read(tokens: &mut Tokens) -> Self {
                read_items::<Self, T, Self>(tokens, "a")
            }
        }

        impl<T: Answer> Answer for $type<T> {
            fn write(&self, out: &mut String) {
                write_items('a', self.iter(), out);
            }
        }
    )*};
}

collections!(Vec:; VecDeque:; BTreeSet: Ord; HashSet: Eq, std::hash::Hash;);

macro_rules! maps {
    ($($type:ident)*) => {$(
        impl<K: Argument + Ord + std::hash::Hash, T: Argument> Argument for $type<K, T> {
            fn read(tokens: &mut Tokens) -> Self {
                (0..read_count(tokens, "m", type_name::<Self>())).map(|_| (K::read(tokens), T::read(tokens))).collect()
            }
        }

        impl<K: Answer, T: Answer> Answer for $type<K, T> {
            fn write(&self, out: &mut String) {
                write_count('m', self.len(), out);
                for (key, value) in self {
                    key.write(out);
                    value.write(out);
                }
            }
        }
    )*};
}

maps!(HashMap BTreeMap);

impl Argument for bool {
    fn read(tokens: &mut Tokens) -> Self {
        let is_true = tokens.peek() == Some(&"t");
        body(tokens, "tf", type_name::<Self>());
        is_true
    }
}

impl Argument for String {
    fn read(tokens: &mut Tokens) -> Self {
        let digits = body(tokens, "s", type_name::<Self>());
        let bytes = (0..digits.len() / 2).map(|at| u8::from_str_radix(&digits[2 * at..][..2], 16).unwrap());
        Self::from_utf8(bytes.collect()).unwrap()
    }
}

impl Argument for char {
    fn read(tokens: &mut Tokens) -> Self {
        parse(&String::read(tokens))
    }
}

impl<T: Argument> Argument for Option<T> {
    fn read(tokens: &mut Tokens) -> Self {
        (!read_null(tokens)).then(|| T::read(tokens))
    }
}

impl<T: Tree> Argument for Rc<RefCell<T>> {
    fn read(tokens: &mut Tokens) -> Self {
        T::read_tree(tokens)
    }
}

impl<T: Tree> Answer for Rc<RefCell<T>> {
    fn write(&self, out: &mut String) {
        T::write_tree(self, out);
    }
}

impl Argument for &str {
    fn read(tokens: &mut Tokens) -> Self {
        Box::leak(String::read(tokens).into_boxed_str())
    }
}

impl<T: Argument> Argument for &mut [T] {
    fn read(tokens: &mut Tokens) -> Self {
        Vec::read(tokens).leak()
    }
}

impl<T: Argument> Argument for &[T] {
    fn read(tokens: &mut Tokens) -> Self {
        Vec::read(tokens).leak()
    }
}

impl<T: Argument> Argument for &mut T {
    fn read(tokens: &mut Tokens) -> Self {
        Box::leak(Box::new(T::read(tokens)))
    }
}

impl<T: Argument> Argument for &T {
    fn read(tokens: &mut Tokens) -> Self {
        Box::leak(Box::new(T::read(tokens)))
    }
}

impl Answer for () {
    fn write(&self, out: &mut String) {
        out.push_str(" n");
    }
}

impl Answer for bool {
    fn write(&self, out: &mut String) {
        out.push_str(if *self { " t" } else { " f" });
    }
}

impl Answer for str {
    fn write(&self, out: &mut String) {
        out.push_str(" s");
        self.bytes().for_each(|byte| write!(out, "{byte:02x}").unwrap());
    }
}

impl Answer for String {
    fn write(&self, out: &mut String) {
        self.as_str().write(out);
    }
}

impl Answer for char {
    fn write(&self, out: &mut String) {
        self.to_string().write(out);
    }
}

impl<T: Answer> Answer for Option<T> {
    fn write(&self, out: &mut String) {
        self.as_ref().map_or(&() as &dyn Answer, |value| value).write(out);
    }
}

impl<T: Answer> Answer for [T] {
    fn write(&self, out: &mut String) {
        write_items('a', self.iter(), out);
    }
}

impl<T: Answer, const N: usize> Answer for [T; N] {
    fn write(&self, out: &mut String) {
        self[..].write(out);
    }
}

impl<A: Answer, B: Answer> Answer for (A, B) {
    fn write(&self, out: &mut String) {
        [&self.0 as &dyn Answer, &self.1].write(out);
    }
}

impl<T: Answer + ?Sized> Answer for &T {
    fn write(&self, out: &mut String) {
        T::write(self, out);
    }
}
