//! The parts of a statement that sqlparser drops or rejects.

use datafusion::common::not_impl_err;
use datafusion::error::Result;
use datafusion::sql::sqlparser::ast::{self, Ident, SetExpr};
use datafusion::sql::sqlparser::keywords::Keyword;
use datafusion::sql::sqlparser::parser::{IsOptional, Parser};
use datafusion::sql::sqlparser::tokenizer::{Location, Span, Token, TokenWithSpan};

use super::hints::Hints;
use crate::semantics::{HiveDialect, parse_statement, tokenize};

const WINDOW_FUNCTIONS: [&str; 3] = ["CUMULATE", "HOP", "TUMBLE"];

/// Parses a query, an `INSERT` or an `EXPLAIN` of one.
pub(super) fn parse_text(text: &str) -> Result<(ast::Statement, Hints)> {
    let tokens = tokenize(text)?;
    check_flink_clauses(&tokens)?;
    let hints = Hints::parse(&tokens)?;
    let (mut statement, columns) = match find_column_list(tokens) {
        Some((columns, span)) => (parse_statement(&erase_span(text, span))?, columns),
        None => (parse_statement(text)?, Vec::new()),
    };
    let explained = match &mut statement {
        ast::Statement::Explain { statement, .. } => statement,
        other => other,
    };
    move_with_clause(explained);
    match explained {
        ast::Statement::Insert(insert) => insert.after_columns = columns,
        _ if !columns.is_empty() => statement = parse_statement(text)?,
        _ => {}
    }
    Ok((statement, hints))
}

/// Names the clauses of Flink that would otherwise be reported as syntax errors.
fn check_flink_clauses(tokens: &[TokenWithSpan]) -> Result<()> {
    let tokens = tokens
        .iter()
        .filter(|token| !matches!(token.token, Token::Whitespace(_)));
    let texts = Vec::from_iter(tokens.map(|token| match &token.token {
        Token::Word(word) if word.quote_style.is_none() => word.value.as_str(),
        Token::LParen => "(",
        _ => "",
    }));
    for [first, second, third] in texts.array_windows() {
        let is_window = WINDOW_FUNCTIONS
            .iter()
            .any(|name| first.eq_ignore_ascii_case(name));
        if is_window && *second == "(" && third.eq_ignore_ascii_case("TABLE") {
            return not_impl_err!(
                "the window function {} is not supported",
                first.to_uppercase()
            );
        } else if first.eq_ignore_ascii_case("FOR") && second.eq_ignore_ascii_case("SYSTEM_TIME") {
            return not_impl_err!("FOR SYSTEM_TIME is not supported");
        }
    }
    Ok(())
}

/// The column list in `INSERT INTO t PARTITION (…) (columns)`, which sqlparser takes for a subquery.
fn find_column_list(tokens: Vec<TokenWithSpan>) -> Option<(Vec<Ident>, Span)> {
    let mut parser = Parser::new(&HiveDialect).with_tokens_with_locations(tokens);
    while !(parser.parse_keyword(Keyword::INSERT)
        && parser
            .parse_one_of_keywords(&[Keyword::INTO, Keyword::OVERWRITE])
            .is_some())
    {
        (parser.next_token() != Token::EOF).then_some(())?;
    }
    _ = parser.parse_keyword(Keyword::TABLE);
    parser.parse_object_name(false).ok()?;
    parser.parse_insert_partition().ok()??;
    let start = parser.peek_token().span;
    let columns = parser
        .parse_parenthesized_column_list(IsOptional::Mandatory, false)
        .ok()?;
    Some((columns, start.union(&parser.get_current_token().span)))
}

/// Replaces `span` with spaces, so that errors keep their positions.
fn erase_span(text: &str, span: Span) -> String {
    let mut erased = String::with_capacity(text.len());
    for (line, line_number) in text.split_inclusive('\n').zip(1..) {
        erased.extend(line.chars().zip(1..).map(|(character, column)| {
            let is_inside = (span.start..span.end).contains(&Location::new(line_number, column));
            if is_inside && character != '\n' {
                ' '
            } else {
                character
            }
        }));
    }
    erased
}

/// Turns Hive's `WITH … INSERT … SELECT` into `INSERT … WITH … SELECT`.
fn move_with_clause(statement: &mut ast::Statement) {
    if let ast::Statement::Query(query) = statement
        && let SetExpr::Insert(ast::Statement::Insert(insert)) = &mut *query.body
        && let Some(source) = insert
            .source
            .as_mut()
            .filter(|source| source.with.is_none())
    {
        source.with = query.with.take();
        *statement = ast::Statement::Insert(insert.clone());
    }
}
