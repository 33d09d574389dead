//! Data with no function or object in it, which can be compared, and kept from one run to the next.

use super::data::Data;

#[derive(PartialEq)]
pub enum Literal {
    Nil,
    Bool(bool),
    Number(f64),
    Text(String),
    Table { items: Vec<Literal>, fields: Vec<(String, Literal)> },
}

impl Literal {
    pub fn of(data: &Data) -> Option<Self> {
        Some(match data {
            Data::Nil => Self::Nil,
            &Data::Bool(value) => Self::Bool(value),
            &Data::Number(number) => Self::Number(number),
            Data::Text(text) => Self::Text(text.to_string()),
            Data::Table(table) => {
                let field = |(name, value): &(String, Data)| Some((name.clone(), Self::of(value)?));
                Self::Table {
                    items: table.items.iter().map(Self::of).collect::<Option<_>>()?,
                    fields: table.fields.iter().map(field).collect::<Option<_>>()?,
                }
            }
            Data::Function(_) | Data::Object(_) => return None,
        })
    }
}
