use std::fmt;

/// Something that the editor says of a thing, and that a rule can ask for.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fact {
    Name(String),
    Class(String),
    Property(String, String),
}

impl Fact {
    pub fn is_blank(&self) -> bool {
        let (Self::Name(word) | Self::Class(word) | Self::Property(word, _)) = self;
        word.is_empty()
    }
}

/// Quoted and escaped, so that a name cannot pass for a line of the log.
impl fmt::Display for Fact {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Name(name) => write!(f, "name {name:?}"),
            Self::Class(class) => write!(f, "class {class:?}"),
            Self::Property(key, value) => write!(f, "property {key:?} = {value:?}"),
        }
    }
}
