//! Flink's hint `/*+ OPTIONS('key' = 'value') */`, which sqlparser drops as a comment. Other hints
//! only advise the optimizer, so ignoring them gives the same rows.

use datafusion::common::{not_impl_err, plan_datafusion_err};
use datafusion::error::Result;
use datafusion::sql::sqlparser::ast::{ObjectName, Spanned};
use datafusion::sql::sqlparser::keywords::Keyword;
use datafusion::sql::sqlparser::parser::ParserError;
use datafusion::sql::sqlparser::tokenizer::{Location, Token, TokenWithSpan, Whitespace};
use metastore::backend::quote_excerpt;

use crate::options::OptionMap;
use crate::semantics::create_parser;

/// The options that no table has taken yet, by the end of the token that precedes their hint.
#[derive(Default)]
pub(super) struct Hints(Vec<(Location, OptionMap)>);

impl Hints {
    pub(super) fn parse(tokens: &[TokenWithSpan]) -> Result<Self> {
        let (mut hints, mut position) = (Vec::new(), Location::empty());
        for token in tokens {
            match &token.token {
                Token::Whitespace(Whitespace::MultiLineComment(comment))
                    if let Some(hint) = comment.strip_prefix('+')
                        && hint.to_ascii_uppercase().contains("OPTIONS") =>
                {
                    // The parser's message could quote a secret.
                    let options = parse_options(hint).map_err(|_| {
                        plan_datafusion_err!("expected OPTIONS('key' = 'value', ...) in the hint")
                    })?;
                    hints.push((position, options));
                }
                Token::Whitespace(_) => {}
                _ => position = token.span.end,
            }
        }
        Ok(Self(hints))
    }

    /// Removes the options that follow the table's `name`.
    pub(super) fn take_options(&mut self, name: &ObjectName) -> OptionMap {
        let hints = (self.0).extract_if(.., |(position, _)| *position == name.span().end);
        hints.flat_map(|(_, options)| options).collect()
    }

    /// Rejects any option that is left.
    pub(super) fn finish(self) -> Result<()> {
        match self.0.iter().find_map(|(_, options)| options.keys().next()) {
            Some(key) => not_impl_err!(
                "the option {} is not supported here; OPTIONS must follow the name of an INSERT's \
                 table or of a temporary table",
                quote_excerpt(key)
            ),
            None => Ok(()),
        }
    }
}

fn parse_options(hint: &str) -> Result<OptionMap, ParserError> {
    let mut parser = create_parser(hint)?;
    let mut options = OptionMap::new();
    while parser.peek_token() != Token::EOF {
        if !parser.parse_keyword(Keyword::OPTIONS) {
            parser.next_token();
            continue;
        }
        parser.expect_token(&Token::LParen)?;
        options.extend(parser.parse_comma_separated(|parser| {
            let key = parser.parse_literal_string()?;
            parser.expect_token(&Token::Eq)?;
            Ok((key, parser.parse_literal_string()?))
        })?);
        parser.expect_token(&Token::RParen)?;
    }
    Ok(options)
}
