//! The syntax of queries.

use std::any::TypeId;

use datafusion::sql::sqlparser::ast::Expr;
use datafusion::sql::sqlparser::dialect::{Dialect, SparkSqlDialect};
use datafusion::sql::sqlparser::parser::{Parser, ParserError};
use datafusion::sql::sqlparser::tokenizer::{Token, TokenWithSpan, Tokenizer};
use metastore::sql::unquote_string;

/// sqlparser's Spark dialect, with what it lacks of Hive's and Spark's syntax: backslash escapes in
/// strings, intervals such as `INTERVAL '1 day'`, and names that start with a digit.
#[derive(Clone, Copy, Debug, Default)]
pub struct HiveDialect;

/// The tokens of `sql`. Strings have Hive's escapes, of which sqlparser lacks `\001` and `\u00e9`.
pub(crate) fn tokenize(sql: &str) -> Result<Vec<TokenWithSpan>, ParserError> {
    let mut tokenizer = Tokenizer::new(&HiveDialect, sql).with_unescape(false);
    let mut tokens = tokenizer.tokenize_with_location()?;
    for TokenWithSpan { token, span } in &mut tokens {
        let (text, quote) = match token {
            Token::SingleQuotedString(text) | Token::NationalStringLiteral(text) => (text, '\''),
            Token::DoubleQuotedString(text) => (text, '"'),
            Token::Word(word) if word.quote_style.is_some() => {
                word.value = word.value.replace("``", "`");
                continue;
            }
            _ => continue,
        };
        *text = unquote_string(&format!("{quote}{text}{quote}")).ok_or_else(|| {
            ParserError::TokenizerError(format!("a string has an unpaired surrogate{}", span.start))
        })?;
    }
    Ok(tokens)
}

/// A parser of `sql`.
pub(crate) fn create_parser(sql: &str) -> Result<Parser<'static>, ParserError> {
    Ok(Parser::new(&HiveDialect).with_tokens_with_locations(tokenize(sql)?))
}

macro_rules! enable {
    ($($feature:ident),* $(,)?) => {$(
        fn $feature(&self) -> bool {
            true
        }
    )*};
}

impl Dialect for HiveDialect {
    fn dialect(&self) -> TypeId {
        SparkSqlDialect.dialect()
    }

    fn is_delimited_identifier_start(&self, character: char) -> bool {
        character == '`'
    }

    fn identifier_quote_style(&self, _identifier: &str) -> Option<char> {
        Some('`')
    }

    fn is_identifier_start(&self, character: char) -> bool {
        SparkSqlDialect.is_identifier_start(character)
    }

    fn is_identifier_part(&self, character: char) -> bool {
        SparkSqlDialect.is_identifier_part(character)
    }

    fn parse_infix(
        &self,
        parser: &mut Parser,
        left: &Expr,
        precedence: u8,
    ) -> Option<Result<Expr, ParserError>> {
        SparkSqlDialect.parse_infix(parser, left, precedence)
    }

    enable!(
        ignores_wildcard_escapes,
        supports_bang_not_operator,
        supports_create_table_using,
        supports_cte_without_as,
        supports_filter_during_aggregation,
        supports_group_by_expr,
        supports_group_by_with_modifier,
        supports_lambda_functions,
        supports_long_type_as_bigint,
        supports_map_literal_with_angle_brackets,
        supports_nested_comments,
        supports_numeric_prefix,
        supports_pipe_operator,
        supports_select_item_multi_column_alias,
        supports_select_wildcard_except,
        supports_string_literal_backslash_escape,
        supports_string_literal_concatenation,
        supports_struct_literal,
        supports_values_as_table_factor,
    );
}
