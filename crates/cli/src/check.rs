//! `realmview check`.

use std::collections::BTreeMap;
use std::process::ExitCode;

use anyhow::Result;
use realmview_formats::{Problem, Severity};
use realmview_tools::check::Check;

use crate::choice::Choice;
use crate::cores::{Cores, finish};
use crate::terminal::{counted, json_lines, print_lines};

const SHOWN_OF_A_KIND: usize = 6;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    choice: Choice,
    /// List every problem, not only the first few of each kind
    #[arg(long)]
    all: bool,
    /// Write every problem as JSON: {"problems": [...]}
    #[arg(long)]
    json: bool,
}

pub fn run(Arguments { choice, all, json }: Arguments) -> Result<ExitCode> {
    let (listing, maps) = choice.open()?;
    let check = Check { maps, all_lines: choice.map.is_empty(), encoding: choice.encoding };
    let mut problems: Vec<Problem> = listing.faults().into_iter().map(Into::into).collect();
    problems.extend(finish(check.problems(&Cores(&listing)))?);
    if json {
        print_lines(&json_lines(&BTreeMap::from([("problems", &problems)]))?)?;
    } else {
        let mut lines = grouped(&problems, if all { usize::MAX } else { SHOWN_OF_A_KIND });
        lines.push(format!("Checked {}: {}.", counted(check.maps.len(), "map"), tally(&problems)));
        print_lines(&lines)?;
    }
    Ok(ExitCode::from(u8::from(problems.iter().any(|problem| problem.severity == Severity::Error))))
}

fn tally(problems: &[Problem]) -> String {
    let errors = problems.iter().filter(|problem| problem.severity == Severity::Error).count();
    match problems.len() {
        0 => "no problems".to_owned(),
        all => format!("{}, {}", counted(errors, "error"), counted(all - errors, "warning")),
    }
}

/// `problems` come with like ones together.
fn grouped(problems: &[Problem], most: usize) -> Vec<String> {
    let mut lines = Vec::new();
    for alike in problems.chunk_by(|a, b| (a.severity, a.code) == (b.severity, b.code)) {
        let severity = if alike[0].severity == Severity::Error { "error" } else { "warning" };
        let times = if alike.len() > 1 { format!(" × {}", alike.len()) } else { String::new() };
        lines.push(format!("{severity}: {}{times}", alike[0].code.replace('-', " ")));

        // A library that a hundred maps lack takes one line.
        let (mut rows, mut row_of) = (Vec::<Vec<&Problem>>::new(), BTreeMap::new());
        for problem in alike {
            let row = *row_of.entry((&problem.file, &problem.message)).or_insert(rows.len());
            rows.resize(rows.len().max(row + 1), Vec::new());
            rows[row].push(problem);
        }
        lines.extend(rows.iter().take(most).map(|row| describe(row)));
        if rows.len() > most {
            let hidden: usize = rows[most..].iter().map(Vec::len).sum();
            lines.push(format!("  … and {hidden} more, which --all lists"));
        }
        let mut fixes: Vec<_> = alike.iter().map(|problem| problem.fix).collect();
        fixes.sort_unstable();
        fixes.dedup();
        lines.extend(fixes.into_iter().map(|fix| format!("  Fix: {fix}")).chain([String::new()]));
    }
    lines
}

fn describe(same: &[&Problem]) -> String {
    let Problem { file, message, map, position, .. } = same[0];
    let at = position.map(|[x, y]| format!(" at {x:.0}, {y:.0}")).unwrap_or_default();
    let others = if same.len() > 1 { format!(", and {}", counted(same.len() - 1, "more map")) } else { String::new() };
    let place = map.as_ref().map(|map| format!(" ({map}{at}{others})")).unwrap_or_default();
    format!("  {file}: {message}{place}")
}
