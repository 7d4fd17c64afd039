//! Splitting a script into statements.

use std::fmt;
use std::str::FromStr;

use metastore_core::redact::redact_text;
use metastore_core::{Error, Result};

use super::lexer::{Lexer, Token, TokenKind, count_line_ends, measure_hints};
use super::quoting::unquote_name;

/// How Flink's sets of inserts start. Each ends with `; END`.
const SET_OPENINGS: [[&str; 4]; 2] = [
    ["EXECUTE", "STATEMENT", "SET", "BEGIN"],
    ["BEGIN", "STATEMENT", "SET", ";"],
];

/// One statement of a script. `Debug` omits the text, which can contain secrets.
#[derive(Clone, PartialEq, Eq)]
pub struct Statement {
    text: String,
    line: usize,
}

impl Statement {
    /// The text from the first token to the last token or hint, with its comments and without the semicolon.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The script's line on which it starts, from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// The name of the catalog, if this is a `CREATE CATALOG`.
    pub fn created_catalog(&self) -> Option<String> {
        let tokens: Vec<_> = Lexer::new(&self.text).take(6).collect();
        match &tokens[..] {
            [create, catalog, ..] if !create.is("CREATE") || !catalog.is("CATALOG") => None,
            [_, _, first, _, _, name] if first.is("IF") => unquote_name(name),
            [_, _, name, ..] => unquote_name(name),
            _ => None,
        }
    }

    /// The inserts, if this is a `STATEMENT SET`.
    pub(super) fn split_statement_set(&self) -> Option<Result<Vec<Self>>> {
        let start = find_set_body(Lexer::new(&self.text))?;
        let first_line = self.line + count_line_ends(&self.text[..start]);
        Some(
            split_lines(&self.text[start..], first_line).and_then(|mut inserts| {
                let is_end = |last: &mut Self| last.text.eq_ignore_ascii_case("END");
                if inserts.pop_if(is_end).is_none() {
                    return Err(Error::invalid_input("the STATEMENT SET has no END"));
                }
                let is_insert = |it: &Self| {
                    Lexer::new(&it.text)
                        .next()
                        .is_some_and(|it| it.is("INSERT"))
                };
                match inserts.iter().find(|statement| !is_insert(statement)) {
                    Some(other) => Err(Error::invalid_input(format!(
                        "a STATEMENT SET takes only INSERT, and line {} has another statement",
                        other.line
                    ))),
                    None => Ok(inserts),
                }
            }),
        )
    }

    /// Adds the statement's line to the message of `error`.
    pub fn add_line(&self, error: Error) -> Error {
        error.with_note(format_args!("in the statement at line {}", self.line))
    }
}

impl fmt::Debug for Statement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Statement");
        fields.field("line", &self.line).finish_non_exhaustive()
    }
}

/// Parses a script of exactly one statement.
impl FromStr for Statement {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let [statement] = <[_; 1]>::try_from(split_script(text)?).map_err(|statements| {
            let count = statements.len();
            Error::invalid_input(format!("expected one statement, found {count}"))
        })?;
        Ok(statement)
    }
}

/// Splits `script` at the semicolons outside quotes and comments. The last statement needs none.
/// A `STATEMENT SET` is one statement. An unclosed quote or comment is an error that names its line.
pub fn split_script(script: &str) -> Result<Vec<Statement>> {
    split_lines(script, 1)
}

fn split_lines(script: &str, first_line: usize) -> Result<Vec<Statement>> {
    let mut statements = Vec::new();
    let (mut line, mut counted) = (first_line, 0);
    let mut get_line = |offset| {
        line += count_line_ends(&script[counted..offset]);
        counted = offset;
        line
    };
    let mut tokens = Lexer::new(script);
    while let Some(first) = tokens.find(|token| !token.is(";")) {
        let (last, _) = consume_statement(first, &mut tokens);
        let end = last.end() + measure_hints(&script[last.end()..]);
        let statement = Statement {
            text: script[first.start..end].to_owned(),
            line: get_line(first.start),
        };
        if last.kind == TokenKind::Unclosed {
            let line = get_line(last.start);
            let message = format!("the quote or comment that opens at line {line} is not closed");
            return Err(statement.add_line(Error::invalid_input(message)));
        }
        statements.push(statement);
    }
    Ok(statements)
}

/// Consumes the statement that starts with `first`. It returns the last token, and whether a
/// semicolon follows that.
fn consume_statement<'a>(first: Token<'a>, tokens: &mut Lexer<'a>) -> (Token<'a>, bool) {
    let mut is_in_set = find_set_body(std::iter::once(first).chain(tokens.clone())).is_some();
    let mut last = first;
    for token in tokens {
        if token.is(";") && !is_in_set {
            return (last, true);
        }
        is_in_set &= !(last.is(";") && token.is("END"));
        last = token;
    }
    (last, false)
}

/// The offset that follows the opening of a `STATEMENT SET`, if `tokens` start with one.
fn find_set_body<'a>(tokens: impl Iterator<Item = Token<'a>>) -> Option<usize> {
    let tokens = <[_; 4]>::try_from(Vec::from_iter(tokens.take(4))).ok()?;
    let is_opening = |words: &[&str; 4]| tokens.iter().zip(words).all(|(it, word)| it.is(word));
    SET_OPENINGS.iter().any(is_opening).then(|| tokens[3].end())
}

/// Whether `script` has no unfinished statement: it is blank, or a semicolon ends its last one.
pub fn is_complete(script: &str) -> bool {
    let (mut tokens, mut is_terminated) = (Lexer::new(script), true);
    while let Some(first) = tokens.find(|token| !token.is(";")) {
        (_, is_terminated) = consume_statement(first, &mut tokens);
    }
    is_terminated
}

/// Whether `script` should stay out of a history file or a log: it has a credential, a `SET`, or a
/// list of properties, even a malformed one.
pub fn may_contain_secret(script: &str) -> bool {
    let tokens: Vec<_> = Lexer::new(script).collect();
    let is_setting = |[first, second]: &[Token<'_>; 2]| {
        let opens_list = first.is_any(&["WITH", "OPTIONS"])
            || first.text.to_ascii_uppercase().ends_with("PROPERTIES");
        opens_list && second.is("(")
            || first.kind == TokenKind::String && second.is("=")
            || first.is("CREATE") && second.is("CATALOG")
            || first.is("SET")
    };
    tokens.array_windows().any(is_setting) || redact_text(script) != script
}
