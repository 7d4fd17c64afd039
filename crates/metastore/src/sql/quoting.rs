//! Strings and names, to and from their quoted forms.

use std::fmt::Write;

use super::lexer::{Token, TokenKind};

/// Whether a terminal would interpret `c` instead of displaying it: controls, line separators, and the
/// marks that reorder text. Printed DDL escapes these in names and strings.
pub fn is_terminal_control(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// A string literal that Hive, Spark and [`unquote_string`] read as `text`.
pub(super) fn quote_string(text: &str) -> String {
    let mut quoted = String::from("'");
    for c in text.chars() {
        match c {
            '\\' | '\'' => quoted.extend(['\\', c]),
            '\n' => quoted.push_str("\\n"),
            '\r' => quoted.push_str("\\r"),
            '\t' => quoted.push_str("\\t"),
            // Hive and Spark substitute `${name}` before they parse.
            _ if is_terminal_control(c) || c == '{' && quoted.ends_with('$') => {
                _ = write!(quoted, "\\u{:04x}", u32::from(c));
            }
            _ => quoted.push(c),
        }
    }
    quoted + "'"
}

/// The value of a string `literal`, given with its quotes, under Hive's escapes such as `\t`, `\001` and
/// `\u00e9`. `None` if it is unclosed or has an unpaired surrogate.
pub fn unquote_string(literal: &str) -> Option<String> {
    let mut chars = literal.chars();
    let quote = chars.next()?;
    let mut chars = chars.as_str().strip_suffix(quote)?.chars();
    let mut units = Vec::with_capacity(literal.len());
    while let Some(mut c) = chars.next() {
        if c == quote {
            chars.next();
        } else if c == '\\' {
            let rest = chars.as_str();
            let hexadecimal = rest.strip_prefix('u').and_then(|it| parse_code(it, 4, 16));
            let octal = parse_code(rest, 3, 8).filter(|&code| code < 128);
            if let Some(code) = hexadecimal.or(octal) {
                units.push(code);
                chars = rest[hexadecimal.map_or(3, |_| 5)..].chars();
                continue;
            }
            c = match chars.next()? {
                '0' => '\0',
                'b' => '\u{8}',
                'n' => '\n',
                'r' => '\r',
                't' => '\t',
                'Z' => '\u{1a}',
                // These keep their backslash, for LIKE.
                wildcard @ ('%' | '_') => {
                    units.push(b'\\'.into());
                    wildcard
                }
                other => other,
            };
        }
        units.extend_from_slice(c.encode_utf16(&mut [0; 2]));
    }
    String::from_utf16(&units).ok()
}

fn parse_code(text: &str, digit_count: usize, radix: u32) -> Option<u16> {
    let digits = text.get(..digit_count).filter(|it| !it.starts_with('+'))?;
    u16::from_str_radix(digits, radix).ok()
}

/// `name` in backticks. One that a terminal or variable substitution would interpret gets standard
/// SQL's prefix `U&` and its `\XXXX` escapes.
pub(super) fn quote_name(name: &str) -> String {
    let name = name.replace('`', "``");
    if !name.contains(is_terminal_control) && !name.contains("${") {
        return format!("`{name}`");
    }
    let mut quoted = String::from("U&`");
    for c in name.chars() {
        match is_terminal_control(c) || matches!(c, '\\' | '$') {
            true => _ = write!(quoted, "\\{:04x}", u32::from(c)),
            false => quoted.push(c),
        }
    }
    quoted + "`"
}

/// The name that `token` is, unless it is no name, an empty one, or has an invalid escape.
pub(super) fn unquote_name(token: &Token<'_>) -> Option<String> {
    if token.kind != TokenKind::QuotedName {
        return token.is_name().then(|| token.text.to_owned());
    }
    let (prefix, quoted) = token.text.split_once('`')?;
    let name = quoted.strip_suffix('`')?.replace("``", "`");
    if prefix.is_empty() {
        return Some(name).filter(|name| !name.is_empty());
    }
    let mut segments = name.split('\\');
    let mut unescaped = segments.next()?.to_owned();
    for segment in segments {
        unescaped.push(char::from_u32(parse_code(segment, 4, 16)?.into())?);
        unescaped.push_str(&segment[4..]);
    }
    Some(unescaped).filter(|name| !name.is_empty())
}

/// `database`.`table`, without a catalog.
pub(super) fn quote_table_name(database: &str, table: &str) -> String {
    format!("{}.{}", quote_name(database), quote_name(table))
}
