//! Nodes to types.

use super::embed::RAW;
use super::forms::SPANNED;
use super::node::Entry;
use super::{unknown, Error, Node, Spanned, Value};
use serde::de::value::{SeqDeserializer, StrDeserializer};
use serde::de::{self, Deserialize, DeserializeSeed, Deserializer, IntoDeserializer, Visitor};
use std::sync::Arc;

pub fn from_node<'de, T: Deserialize<'de>>(node: &'de Node) -> Result<T, Error> {
    read(node, std::marker::PhantomData)
}

fn read<'de, S: DeserializeSeed<'de>>(node: &'de Node, seed: S) -> Result<S::Value, Error> {
    seed.deserialize(node).map_err(|error| error.or_at(node.line))
}

impl Node {
    fn expected(&self, what: &str) -> Error {
        Error::at(self.line, format!("expected {what}, found {}", self.describe()))
    }

    fn parsed<T>(&self, what: &str, parse: impl Fn(&str) -> Option<T>) -> Result<T, Error> {
        self.as_text().and_then(|text| parse(text.trim())).ok_or_else(|| self.expected(what))
    }
}

/// Takes `1000`, `1_000`, `0x3e8` and `1e3`.
fn whole_number(text: &str) -> Option<i128> {
    let digits = text.replace('_', "");
    if let Some(hex) = digits.strip_prefix("0x") {
        return i128::from_str_radix(hex, 16).ok();
    }
    let exact = |value: &f64| value.fract() == 0.0 && value.abs() <= 2_f64.powi(53);
    digits.parse().ok().or_else(|| digits.parse().ok().filter(exact).map(|value| value as i128))
}

fn truth(text: &str) -> Option<bool> {
    match text.to_ascii_lowercase().as_str() {
        "true" | "yes" | "on" => Some(true),
        "false" | "no" | "off" => Some(false),
        _ => None,
    }
}

macro_rules! integers {
    ($($method:ident $visit:ident $type:ty,)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
            let number = self.parsed("a whole number", whole_number)?;
            visitor.$visit(number.try_into().map_err(|_| {
                self.expected(&format!("a number from {} to {}", <$type>::MIN, <$type>::MAX))
            })?)
        }
    )*};
}

macro_rules! same_as {
    ($target:ident: $($method:ident($($type:ty),*))*) => {$(
        fn $method<V: Visitor<'de>>(self, $(_: $type,)* visitor: V) -> Result<V::Value, Error> {
            self.$target(visitor)
        }
    )*};
}

impl<'de> Deserializer<'de> for &'de Node {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match &self.value {
            Value::Null(_) => visitor.visit_unit(),
            Value::Text(text) => visitor.visit_borrowed_str(text),
            Value::List(_) => self.deserialize_seq(visitor),
            Value::Map(_) => self.deserialize_map(visitor),
        }
    }

    integers! {
        deserialize_i8 visit_i8 i8, deserialize_u8 visit_u8 u8,
        deserialize_i16 visit_i16 i16, deserialize_u16 visit_u16 u16,
        deserialize_i32 visit_i32 i32, deserialize_u32 visit_u32 u32,
        deserialize_i64 visit_i64 i64, deserialize_u64 visit_u64 u64,
    }

    same_as!(deserialize_f64: deserialize_f32());
    same_as!(deserialize_str: deserialize_string() deserialize_char() deserialize_identifier());
    same_as!(deserialize_seq: deserialize_tuple(usize) deserialize_tuple_struct(&'static str, usize));
    same_as!(deserialize_map: deserialize_struct(&'static str, &'static [&'static str]));
    serde::forward_to_deserialize_any!(bytes byte_buf unit unit_struct);

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_unit()
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_bool(self.parsed("true or false", truth)?)
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_f64(self.parsed("a number", |text| text.replace('_', "").parse().ok())?)
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_borrowed_str(self.as_text().ok_or_else(|| self.expected("text"))?)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.value {
            Value::Null(_) => visitor.visit_none(),
            _ => visitor.visit_some(self),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        match (name, &self.value) {
            (SPANNED, _) => visitor.visit_seq(LineThenValue { line: Some(self.line), node: self }),
            (RAW, Value::Null(spelling)) => {
                visitor.visit_newtype_struct(StrDeserializer::new(spelling))
            }
            (RAW, _) => self.deserialize_any(visitor),
            _ => visitor.visit_newtype_struct(self),
        }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let mut items = match &self.value {
            Value::List(items) => Items(items.iter()),
            Value::Null(_) => return visitor.visit_seq(SeqDeserializer::new([(); 0].into_iter())),
            _ => return Err(self.expected("a list")),
        };
        let value = visitor.visit_seq(&mut items)?;
        match items.0.next() {
            Some(extra) => Err(Error::at(
                extra.line,
                "the list has too many items; remove those that do not belong",
            )),
            None => Ok(value),
        }
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match &self.value {
            Value::Map(_) | Value::Null(_) => visitor.visit_map(Entries(self.entries())),
            _ => Err(self.expected("a mapping")),
        }
    }

    /// A mapping is the variant that one of its keys names, and that variant reads all of it.
    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        if let Some(text) = self.as_text() {
            return visitor.visit_enum(Variant { name: text, node: self });
        }
        let keys = || self.entries().iter().map(|(key, _)| key);
        let what = name.to_lowercase();
        let mut named = keys().filter(|key| variants.contains(&&*key.value));
        match (named.next(), named.next()) {
            (Some(key), None) => visitor.visit_enum(Variant { name: &key.value, node: self }),
            (Some(first), Some(second)) => Err(Error::at(
                second.line,
                format!("`{}` and `{}` cannot share one {what}", first.value, second.value),
            )),
            (None, _) => Err(match keys().next() {
                Some(key) => Error::at(key.line, unknown(&what, &key.value, variants)),
                None => self.expected(&format!("one of: {}", variants.join(", "))),
            }),
        }
    }
}

struct Items<'de>(std::slice::Iter<'de, Node>);

impl<'de> de::SeqAccess<'de> for Items<'de> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        self.0.next().map(|node| read(node, seed)).transpose()
    }
}

/// The entries that are still to be read.
struct Entries<'de>(&'de [Entry]);

impl<'de> de::MapAccess<'de> for Entries<'de> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        let Some((key, _)) = self.0.first() else { return Ok(None) };
        seed.deserialize(Key(key)).map(Some).map_err(|error| error.or_at(key.line))
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Error> {
        let ((_, node), rest) = self.0.split_first().ok_or_else(|| Error::new("no value"))?;
        self.0 = rest;
        read(node, seed)
    }
}

#[derive(Clone)]
struct Key<'de>(&'de Spanned<Arc<str>>);

impl<'de> Deserializer<'de> for Key<'de> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_borrowed_str(&self.0.value)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        if name == SPANNED {
            visitor.visit_seq(LineThenValue { line: Some(self.0.line), node: self })
        } else {
            visitor.visit_newtype_struct(self)
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_enum(StrDeserializer::new(&self.0.value))
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit
        unit_struct seq tuple tuple_struct map struct identifier ignored_any
    }
}

/// How a [`Spanned`] is handed its line.
struct LineThenValue<D> {
    line: Option<u32>,
    node: D,
}

impl<'de, D: Deserializer<'de, Error = Error> + Clone> de::SeqAccess<'de> for LineThenValue<D> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        match self.line.take() {
            Some(line) => seed.deserialize(line.into_deserializer()).map(Some),
            None => seed.deserialize(self.node.clone()).map(Some),
        }
    }
}

struct Variant<'de> {
    name: &'de str,
    node: &'de Node,
}

impl<'de> de::EnumAccess<'de> for Variant<'de> {
    type Error = Error;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self), Error> {
        Ok((seed.deserialize(StrDeserializer::<Error>::new(self.name))?, self))
    }
}

impl<'de> de::VariantAccess<'de> for Variant<'de> {
    type Error = Error;

    fn unit_variant(self) -> Result<(), Error> {
        self.node.as_text().map(drop).ok_or_else(|| self.node.expected(&format!("`{}`", self.name)))
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Error> {
        read(self.node, seed)
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value, Error> {
        self.node.deserialize_seq(visitor)
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.node.deserialize_map(visitor)
    }
}
