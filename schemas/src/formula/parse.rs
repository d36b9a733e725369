use std::ops::Range;

use super::lex::{Token, lex};
use super::{BinaryOp, FormulaError};

/// Bytes in one formula.
const LONGEST: usize = 10_000;
/// Levels in one formula's tree. Everything that walks the tree recurses, so this bounds the stack.
const DEEPEST: usize = 128;

/// A name as it was written.
#[derive(Clone, Debug, PartialEq)]
pub struct Word<'a> {
    pub text: &'a str,
    pub quoted: bool,
    /// Includes the quotes.
    pub span: Range<usize>,
}

/// A formula's syntax, before any name is looked up.
#[derive(Clone, Debug, PartialEq)]
pub struct Expr<'a> {
    pub kind: ExprKind<'a>,
    pub span: Range<usize>,
    depth: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ExprKind<'a> {
    Number(f64),
    /// One or more words with dots between them: `level`, `'State.Stunned'`, `target.Vitals.Health`.
    Path(Vec<Word<'a>>),
    Negate(Box<Expr<'a>>),
    Not(Box<Expr<'a>>),
    Binary(BinaryOp, Box<Expr<'a>>, Box<Expr<'a>>),
    Call(Word<'a>, Vec<Expr<'a>>),
    /// `[a, b, c]`, with at least one entry.
    Ranks(Vec<Expr<'a>>),
}

impl<'a> Expr<'a> {
    /// The word, if this is exactly one.
    pub fn as_word(&self) -> Option<&Word<'a>> {
        match &self.kind {
            ExprKind::Path(words) if words.len() == 1 => words.first(),
            _ => None,
        }
    }

    pub fn children(&self) -> Vec<&Self> {
        match &self.kind {
            ExprKind::Number(_) | ExprKind::Path(_) => Vec::new(),
            ExprKind::Negate(inner) | ExprKind::Not(inner) => vec![inner],
            ExprKind::Binary(_, left, right) => vec![left, right],
            ExprKind::Call(_, arguments) | ExprKind::Ranks(arguments) => arguments.iter().collect(),
        }
    }

    fn new(kind: ExprKind<'a>, span: Range<usize>) -> Result<Self, FormulaError> {
        let depth = 1 + match &kind {
            ExprKind::Number(_) | ExprKind::Path(_) => 0,
            ExprKind::Negate(inner) | ExprKind::Not(inner) => inner.depth,
            ExprKind::Binary(_, left, right) => left.depth.max(right.depth),
            ExprKind::Call(_, arguments) | ExprKind::Ranks(arguments) => {
                arguments.iter().map(|argument| argument.depth).max().unwrap_or(0)
            }
        };
        if depth > DEEPEST { Err(too_deep(&span)) } else { Ok(Self { kind, span, depth }) }
    }
}

const SPLIT_IT: &str = "split it up with `Let` steps or derived attributes";

fn too_deep(span: &Range<usize>) -> FormulaError {
    FormulaError::new(span, format!("this formula is more than {DEEPEST} levels deep"), SPLIT_IT)
}

pub fn parse(text: &str) -> Result<Expr<'_>, FormulaError> {
    if text.len() > LONGEST {
        return Err(FormulaError::new(
            &(0..0),
            format!("this formula is longer than {LONGEST} bytes"),
            SPLIT_IT,
        ));
    }
    let mut parser = Parser { tokens: lex(text)?, next: 0, nesting: 0 };
    let expr = parser.expr(0)?;
    match parser.peek() {
        Token::End => Ok(expr),
        Token::Symbol(")") => Err(parser.error("this `)` closes nothing", "remove it, or add a `(`")),
        Token::Symbol("]") => Err(parser.error("this `]` closes nothing", "remove it, or add a `[`")),
        Token::Symbol(",") => {
            Err(parser.error("a comma only separates a function's values", "write decimals like 1.5"))
        }
        _ => Err(parser.error("an operator is missing before this", "join the values with one, such as `*`")),
    }
}

const NOT: u8 = 3;
const NEGATE: u8 = 7;

/// An operator, and how tightly it binds.
#[inline]
fn infix(token: Token<'_>) -> Option<(BinaryOp, u8)> {
    Some(match token {
        Token::Word(word) if word.eq_ignore_ascii_case("or") => (BinaryOp::Or, 1),
        Token::Word(word) if word.eq_ignore_ascii_case("and") => (BinaryOp::And, 2),
        Token::Symbol("==") => (BinaryOp::Equal, 4),
        Token::Symbol("!=") => (BinaryOp::NotEqual, 4),
        Token::Symbol("<") => (BinaryOp::Less, 4),
        Token::Symbol("<=") => (BinaryOp::LessOrEqual, 4),
        Token::Symbol(">") => (BinaryOp::Greater, 4),
        Token::Symbol(">=") => (BinaryOp::GreaterOrEqual, 4),
        Token::Symbol("+") => (BinaryOp::Add, 5),
        Token::Symbol("-") => (BinaryOp::Subtract, 5),
        Token::Symbol("*") => (BinaryOp::Multiply, 6),
        Token::Symbol("/") => (BinaryOp::Divide, 6),
        Token::Symbol("%") => (BinaryOp::Remainder, 6),
        Token::Symbol("^") => (BinaryOp::Power, 8),
        _ => return None,
    })
}

struct Parser<'a> {
    /// Ends with `Token::End`, which is never passed.
    tokens: Vec<(Token<'a>, Range<usize>)>,
    next: usize,
    nesting: usize,
}

impl<'a> Parser<'a> {
    fn peek(&self) -> Token<'a> {
        self.tokens[self.next].0
    }

    fn span(&self) -> Range<usize> {
        self.tokens[self.next].1.clone()
    }

    fn since(&self, start: usize) -> Range<usize> {
        start..self.tokens[self.next - 1].1.end
    }

    #[inline]
    fn eat(&mut self, symbol: &'static str) -> bool {
        let found = matches!(self.peek(), Token::Symbol(next) if next == symbol);
        self.next += usize::from(found);
        found
    }

    fn error(&self, message: &str, hint: &str) -> FormulaError {
        FormulaError::new(&self.span(), message, hint)
    }

    fn expr(&mut self, loosest: u8) -> Result<Expr<'a>, FormulaError> {
        self.nesting += 1;
        if self.nesting > DEEPEST {
            return Err(too_deep(&self.span()));
        }
        let start = self.span().start;
        let mut left = self.operand()?;
        while let Some((op, binding)) = infix(self.peek()).filter(|(_, binding)| *binding >= loosest) {
            self.next += 1;
            let right = self.expr(if op == BinaryOp::Power { binding } else { binding + 1 })?;
            left = Expr::new(ExprKind::Binary(op, left.into(), right.into()), self.since(start))?;
        }
        self.nesting -= 1;
        Ok(left)
    }

    fn operand(&mut self) -> Result<Expr<'a>, FormulaError> {
        let start = self.span().start;
        let kind = match self.peek() {
            Token::Number(number) => {
                self.next += 1;
                ExprKind::Number(number)
            }
            Token::Word(word) if word.eq_ignore_ascii_case("not") => {
                self.next += 1;
                ExprKind::Not(self.expr(NOT)?.into())
            }
            Token::Word(_) | Token::Quoted(_) if infix(self.peek()).is_none() => self.path_or_call()?,
            _ if self.eat("-") => ExprKind::Negate(self.expr(NEGATE)?.into()),
            _ if self.eat("+") => return self.expr(NEGATE),
            _ if self.eat("[") => self.ranks(start)?,
            _ if self.eat("(") => {
                let inner = self.expr(0)?;
                self.close()?;
                return Ok(inner);
            }
            _ => return Err(self.error("a value is missing here", "write a number, or a name like `level`")),
        };
        Expr::new(kind, self.since(start))
    }

    fn ranks(&mut self, start: usize) -> Result<ExprKind<'a>, FormulaError> {
        let entries = self.list_up_to("]")?;
        if !self.eat("]") {
            return Err(
                self.error("a `]` is missing here", "put commas between the ranks, and a `]` after the last")
            );
        }
        if entries.is_empty() {
            let hint = "give a number for each rank, such as [10, 20, 30]";
            return Err(FormulaError::new(&self.since(start), "this rank list is empty", hint));
        }
        Ok(ExprKind::Ranks(entries))
    }

    /// Values with commas between them. It leaves `end` to the caller.
    fn list_up_to(&mut self, end: &'static str) -> Result<Vec<Expr<'a>>, FormulaError> {
        let mut values = Vec::new();
        while !matches!(self.peek(), Token::Symbol(next) if next == end) {
            values.push(self.expr(0)?);
            if !self.eat(",") {
                break;
            }
        }
        Ok(values)
    }

    fn close(&mut self) -> Result<(), FormulaError> {
        if self.eat(")") {
            Ok(())
        } else {
            Err(self.error("a `)` is missing here", "close each `(` with a `)`"))
        }
    }

    fn word(&mut self) -> Result<Word<'a>, FormulaError> {
        let (Token::Word(text) | Token::Quoted(text)) = self.peek() else {
            return Err(self.error("a name is missing after the dot", "write it like `target.Health`"));
        };
        let word = Word { text, quoted: matches!(self.peek(), Token::Quoted(_)), span: self.span() };
        self.next += 1;
        Ok(word)
    }

    fn path_or_call(&mut self) -> Result<ExprKind<'a>, FormulaError> {
        let first = self.word()?;
        if !first.quoted && self.eat("(") {
            let arguments = self.list_up_to(")")?;
            self.close()?;
            return Ok(ExprKind::Call(first, arguments));
        }
        // Most paths are an actor and an attribute.
        let mut words = Vec::with_capacity(2);
        words.push(first);
        while self.eat(".") {
            words.push(self.word()?);
        }
        Ok(ExprKind::Path(words))
    }
}
