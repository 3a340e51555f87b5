//! Fills in a language's harness for a signature and an answer. What differs between languages is all in its templates.

use super::{Answer, Method, Signature, Type};
use crate::language::tokens::without_comments;
use crate::language::{Language, Wrapper};
use crate::sandbox::File;
use heck::{ToLowerCamelCase, ToSnakeCase, ToUpperCamelCase};
use minijinja::{Environment, Error, ErrorKind, Value, syntax::SyntaxConfig, value::Serde};
use regex::Regex;
use serde_json::json;
use std::sync::{Arc, OnceLock};

const TEMPLATE: &str = ".jinja";
/// These make no file of their own name.
const STARTER: &str = "starter";
const SHARED: &str = "types";
const SOURCE: &str = "source";
/// What a template in this folder makes goes into the source's.
const BESIDE: &str = "beside/";

pub enum Failure {
    /// The answer has nothing of this name.
    Missing(String),
    Template(String),
}

/// The ways in which languages write a name, and those with the `_` that avoids a reserved word.
pub fn spellings(name: &str) -> Vec<String> {
    let plain = [name.into(), name.to_lower_camel_case(), name.to_snake_case(), name.to_upper_camel_case()];
    let mut all = Vec::new();
    for spelling in plain.iter().cloned().chain(plain.iter().map(|name| format!("{name}_"))) {
        if !all.contains(&spelling) {
            all.push(spelling);
        }
    }
    all
}

/// Whether `code` has the function's or the class's name as a word.
pub fn is_named_in(signature: &Signature, code: &str) -> bool {
    let names = spellings(&signature.methods[0].name);
    let is_class = signature.is_class();
    // In C, a class is only the start of its functions' names.
    code.split(|c: char| !c.is_alphanumeric() && c != '_')
        .any(|word| names.iter().any(|name| word == name || (is_class && word.starts_with(name))))
}

/// `None` if the language has no harness.
pub fn starter(signature: &Signature, language: &Language) -> Option<Result<String, String>> {
    let environment = environment(language.harness.as_ref()?);
    let rendered = environment.and_then(|environment| {
        environment.get_template(&format!("{STARTER}{TEMPLATE}"))?.render(Serde(context(signature)))
    });
    Some(rendered.map_err(|error| error.to_string()))
}

/// The source, under `source_name`, and then the harness's files.
pub fn files(
    signature: &Signature,
    language: &Language,
    harness: &Wrapper,
    source: File,
    other_code: &str,
) -> Result<Vec<File>, Failure> {
    let missing = Arc::new(OnceLock::new());
    let text = String::from_utf8_lossy(&source.content);
    let code = without_comments(&[other_code, &text].concat(), &language.comments);
    let mut context = context(signature);
    context["source"] = json!(text);
    context["code"] = json!(code);
    context["source_name"] = json!(source.name);
    context["top"] = json!("../".repeat(source.name.matches('/').count()));
    let folder = &source.name[..source.name.rfind('/').map_or(0, |at| at + 1)];
    let context = Value::from(Serde(context));
    let render = || {
        let mut environment = environment(harness)?;
        let noted = missing.clone();
        environment.add_function("missing", move |name: String| Err::<(), _>(invalid(noted.get_or_init(|| name))));
        environment.add_function("defined", move |names: Vec<String>, pattern: &str| {
            let is_defined = |name: &String| Ok(regex(&pattern.replace("NAME", name))?.is_match(&code));
            names
                .into_iter()
                .find_map(|name| is_defined(&name).map(|is_defined| is_defined.then_some(name)).transpose())
                .transpose() as Result<_, Error>
        });
        let mut files = vec![source.clone()];
        for file in &harness.support_files {
            let rendered =
                || Ok::<_, Error>(environment.get_template(&file.name)?.render(context.clone())?.into_bytes().into());
            match file.name.strip_suffix(TEMPLATE) {
                None => files.push(file.clone()),
                Some(STARTER | SHARED) => {}
                Some(SOURCE) => files[0].content = rendered()?,
                Some(name) => files.push(File { name: name.replacen(BESIDE, folder, 1), content: rendered()? }),
            }
        }
        Ok(files)
    };
    render()
        .map_err(|error: Error| missing.get().cloned().map_or(Failure::Template(error.to_string()), Failure::Missing))
}

fn environment(harness: &Wrapper) -> Result<Environment<'static>, Error> {
    let mut environment = Environment::new();
    environment
        .set_syntax(SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).keep_trailing_newline(true).build()?);
    environment.set_auto_escape_callback(|_| minijinja::AutoEscape::None);
    // Of two with one name, the first stays.
    for file in harness.support_files.iter().rev().filter(|file| file.name.ends_with(TEMPLATE)) {
        environment.add_template_owned(file.name.clone(), String::from_utf8_lossy(&file.content).into_owned())?;
    }
    environment.add_filter("find", |text: &str, pattern: &str| {
        Ok::<_, Error>(
            regex(pattern)?.captures(text).and_then(|found| Some(found.get(1).or(found.get(0))?.as_str().to_owned())),
        )
    });
    environment.add_filter("rewrite", |text: &str, pattern: &str, new: &str| {
        Ok::<_, Error>(regex(pattern)?.replace(text, new).into_owned())
    });
    environment.add_filter("avoiding", |name: &str, reserved: &str| {
        format!("{name}{}", if reserved.split(' ').any(|word| word == name) { "_" } else { "" })
    });
    environment.add_filter("spelled", |kind: Value, table: Value| spelled(&kind, &table, ""));
    Ok(environment)
}

fn invalid(reason: &impl ToString) -> Error {
    Error::new(ErrorKind::InvalidOperation, reason.to_string())
}

fn regex(pattern: &str) -> Result<Regex, Error> {
    Regex::new(pattern).map_err(|error| invalid(&error))
}

/// A type by a table of its kinds. `{}` is the inner type, and `{word}` the same by the table's keys that start with `word`.
fn spelled(kind: &Value, table: &Value, prefix: &str) -> Result<String, Error> {
    let own = kind.get_attr("kind")?;
    let inner = kind.get_attr("of")?;
    let inner_kind = if inner.is_true() { inner.get_attr("kind")?.to_string() } else { String::new() };
    let keys = [format!("{prefix} {own}"), format!("{own} {inner_kind}"), own.to_string()];
    let pattern = keys.iter().find_map(|key| table.get_attr(key).ok().filter(|found| !found.is_undefined()));
    let pattern = pattern.ok_or_else(|| invalid(&format!("the table of types lacks {own}")))?.to_string();
    let hole = regex(r"\{([a-z]*)\}")?.captures(&pattern).filter(|_| inner.is_true());
    hole.map_or(Ok(pattern.clone()), |hole| Ok(pattern.replacen(&hole[0], &spelled(&inner, table, &hole[1])?, 1)))
}

fn context(signature: &Signature) -> serde_json::Value {
    fn of_type(kind: &Type) -> serde_json::Value {
        json!({"kind": kind.word(), "of": kind.inner().map(of_type)})
    }
    let named = |name: &str, mut rest: serde_json::Value| {
        rest["name"] = json!(name);
        rest["camel"] = json!(name.to_lower_camel_case());
        rest["snake"] = json!(name.to_snake_case());
        rest["pascal"] = json!(name.to_upper_camel_case());
        rest["names"] = json!(spellings(name));
        rest
    };
    let of_method = |method: &Method| {
        let parameters = method.parameters.iter().enumerate();
        let parameters: Vec<_> = parameters
            .map(|(index, parameter)| named(&parameter.name, json!({"index": index, "type": of_type(&parameter.kind)})))
            .collect();
        let changed = if let Answer::Changed(at) = method.answer { Some(&parameters[at]) } else { None };
        let result = if let Answer::Result(kind) = &method.answer { of_type(kind) } else { json!({"kind": "void"}) };
        let is_constructor = method.answer == Answer::NewObject;
        named(
            &method.name,
            json!({"parameters": parameters, "changed": changed, "result": result, "is_constructor": is_constructor, "text": method.to_string()}),
        )
    };
    let methods: Vec<_> = signature.methods.iter().map(of_method).collect();
    let all = signature
        .parameters()
        .map(|parameter| &parameter.kind)
        .chain(signature.methods.iter().filter_map(Method::answer_type));
    let kinds: Vec<&str> = all.map(|kind| kind.innermost().word()).collect();
    json!({"class": methods.first().filter(|_| signature.is_class()), "methods": methods, "kinds": kinds})
}
