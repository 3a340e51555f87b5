use super::{Status, console};
use crate::{challenge, report};

/// Print a shell's completions
#[derive(clap::Args)]
#[command(after_help = "Example:\n  underpar completions bash > ~/.local/share/bash-completion/completions/underpar")]
pub struct CompletionsArgs {
    shell: clap_complete::Shell,
}

/// Print the manual page
#[derive(clap::Args)]
#[command(after_help = "Example:\n  underpar man | man -l -")]
pub struct ManArgs {}

/// Print a JSON Schema, for editors and scripts
#[derive(clap::Args)]
#[command(after_help = "Example:\n  underpar schema challenge > challenge.schema.json")]
pub struct SchemaArgs {
    of: Document,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Document {
    Challenge,
    Report,
}

pub fn completions(mut command: clap::Command, args: &CompletionsArgs) -> anyhow::Result<Status> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, env!("CARGO_PKG_NAME"), &mut script);
    console::print_commands(&String::from_utf8(script)?)?;
    Ok(Status::Done)
}

/// One page, with each command's own help in a section.
pub fn man(mut command: clap::Command) -> anyhow::Result<Status> {
    let mut page = Vec::new();
    clap_mangen::Man::new(command.clone()).render(&mut page)?;
    let mut page = String::from_utf8(page)?;
    command = command.term_width(78);
    command.build();
    for inner in command.get_subcommands_mut().filter(|inner| inner.get_name() != "help") {
        let help: String =
            inner.render_help().to_string().lines().map(|line| format!("\\&{}\n", line.replace('\\', "\\e"))).collect();
        page += &format!(".SH \"UNDERPAR {}\"\n.nf\n{help}.fi\n", inner.get_name().to_uppercase());
    }
    console::print(&page)?;
    Ok(Status::Done)
}

pub fn schema(args: &SchemaArgs) -> anyhow::Result<Status> {
    console::print(&match args.of {
        Document::Challenge => report::json(&challenge::schema()),
        Document::Report => report::json(&schemars::schema_for!(report::Report)),
    })?;
    Ok(Status::Done)
}
