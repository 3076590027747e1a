//! The tree. Any part may be dropped or replaced: evaluating the result tells whether it is still
//! a well-defined kernel, and what it gives.

use super::{Number, Record, Scalar, Type};
use std::collections::BTreeSet;
use std::rc::Rc;

#[derive(Clone, Debug)]
pub struct Kernel {
    pub geometry: Geometry,
    pub records: Vec<Rc<Record>>,
    /// In constant memory, at program scope.
    pub tables: Vec<(Var, Initial)>,
    /// Each comes after those that it calls.
    pub functions: Vec<Rc<Function>>,
    pub parameters: Vec<(Var, Given)>,
    /// In local memory.
    pub locals: Vec<Var>,
    pub body: Block,
    pub options: Vec<&'static str>,
    pub needs: BTreeSet<Need>,
    /// Whether it has `reqd_work_group_size`.
    pub states_group_size: bool,
}

/// What not every device has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Need {
    Fp16,
    Fp64,
    Int64,
    LittleEndian,
    OpenClC2,
    OpenClC3,
    SubGroups,
    GroupFunctions,
    /// The functions are compiled apart from the kernel.
    Linker,
}

/// Each list has a number for each dimension.
#[derive(Clone, Debug)]
pub struct Geometry {
    pub local: Vec<usize>,
    pub groups: Vec<usize>,
    pub offset: Vec<usize>,
}

impl Geometry {
    /// The work-items of a group: at most 64.
    pub fn group_size(&self) -> usize {
        self.local.iter().product()
    }

    pub fn group_count(&self) -> usize {
        self.groups.iter().product()
    }
}

/// What the host passes for a parameter.
#[derive(Clone, Debug)]
pub enum Given {
    Value(Vec<i128>),
    Input(Vec<i128>),
    /// A buffer that starts with these values, and is checked at the end.
    Output(Vec<i128>),
    /// Local or global memory with nothing in it.
    Room,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Space {
    Private,
    Local,
    Global,
    Constant,
}

pub type Var = Rc<Variable>;

#[derive(Clone, Debug, PartialEq)]
pub struct Variable {
    /// Unique in its kernel, and small.
    pub id: usize,
    pub name: String,
    /// Of a pointer, the type of all that it points to.
    pub ty: Type,
    pub space: Space,
    pub is_pointer: bool,
    pub is_volatile: bool,
}

#[derive(Clone, Debug)]
pub struct Function {
    pub name: String,
    /// Such as `static inline`.
    pub qualifiers: &'static str,
    pub result: Number,
    pub parameters: Vec<Var>,
    pub body: Block,
}

/// A variable, or a part of one.
#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    pub var: Var,
    pub path: Vec<Selector>,
    pub ty: Type,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Selector {
    Index(Expr),
    Field(usize),
    Lane(usize),
}

impl Selector {
    pub fn part_of(&self, whole: &Type) -> Type {
        match (self, whole) {
            (Self::Field(field), Type::Record(record)) => record.fields[*field].1.clone(),
            (Self::Index(_), Type::Array(element, _)) => (**element).clone(),
            _ => whole.number().scalar.times(1).into(),
        }
    }
}

impl Place {
    pub fn of(var: &Var) -> Self {
        Self { var: var.clone(), path: Vec::new(), ty: var.ty.clone() }
    }

    pub fn select(mut self, selector: Selector) -> Self {
        self.ty = selector.part_of(&self.ty);
        self.path.push(selector);
        self
    }

    pub fn at(self, index: Expr) -> Self {
        self.select(Selector::Index(index))
    }
}

/// It has no side effect, so the order of evaluation cannot matter.
#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    Literal(Number, Vec<i128>),
    Read(Box<Place>),
    /// A work-item function of a dimension, as a `uint`.
    Query(Query, usize),
    Apply(Op, Vec<Expr>),
    Convert(Scalar, Box<Expr>),
    Saturate(Scalar, Box<Expr>),
    /// The same bits in the integer of the other sign.
    Reinterpret(Scalar, Box<Expr>),
    Swizzle(Box<Expr>, Vec<usize>),
    /// A vector of smaller parts, or of one scalar in every lane.
    Compose(Number, Vec<Expr>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Query {
    LocalId,
    LocalSize,
    GroupId,
    GroupCount,
    GlobalId,
    GlobalSize,
    Offset,
}

/// An operator or a builtin. Its operands have one type, but for a condition or a mask.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    Complement,
    Less,
    AtLeast,
    Equal,
    Unequal,
    Both,
    Either,
    Any,
    All,
    /// `c ? a : b`, with its operands in the order a, b, c.
    Choose,
    Select,
    BitSelect,
    Min,
    Max,
    Clamp,
    Abs,
    AbsDiff,
    AddSat,
    SubSat,
    HalfAdd,
    RoundedHalfAdd,
    MulHi,
    Rotate,
    PopCount,
    LeadingZeros,
    Fma,
    Shuffle,
    /// A `uint` that depends on every lane.
    Digest,
}

impl Expr {
    pub fn constant(number: Number, value: i128) -> Self {
        Self::Literal(number, vec![value; number.width])
    }

    pub fn uint(value: usize) -> Self {
        Self::constant(Number::UINT, value as i128)
    }

    pub fn with(self, op: Op, other: impl Into<Self>) -> Self {
        Self::Apply(op, vec![self, other.into()])
    }

    pub fn number(&self) -> Number {
        match self {
            Self::Literal(number, _) | Self::Compose(number, _) => *number,
            Self::Read(place) => place.ty.number(),
            Self::Query(..) => Number::UINT,
            Self::Convert(to, value) | Self::Saturate(to, value) | Self::Reinterpret(to, value) => {
                to.times(value.number().width)
            }
            Self::Swizzle(vector, lanes) => vector.number().scalar.times(lanes.len()),
            Self::Apply(op, operands) => {
                let first = operands[0].number();
                match op {
                    Op::Less | Op::AtLeast | Op::Equal | Op::Unequal => match first.width {
                        1 => Number::INT,
                        _ => first.signed(),
                    },
                    Op::Both | Op::Either | Op::Any | Op::All => Number::INT,
                    Op::Abs | Op::AbsDiff if !first.scalar.is_float() => first.unsigned(),
                    Op::Digest => Number::UINT,
                    _ => first,
                }
            }
        }
    }
}

impl From<Place> for Expr {
    fn from(place: Place) -> Self {
        Self::Read(Box::new(place))
    }
}

impl From<&Var> for Expr {
    fn from(var: &Var) -> Self {
        Place::of(var).into()
    }
}

#[derive(Clone, Debug)]
pub enum Initial {
    Value(Expr),
    /// Of a union, the first member alone.
    List(Vec<Initial>),
    /// A whole struct or union. For a pointer parameter, the variable that it points to.
    Copy(Place),
}

pub type Block = Vec<Statement>;

#[derive(Clone, Debug)]
pub enum Statement {
    Declare(Var, Initial),
    /// With an operator it is a compound assignment.
    Assign(Place, Option<Op>, Expr),
    Copy {
        to: Place,
        from: Place,
    },
    If(Expr, Block, Block),
    For {
        counter: Var,
        from: Expr,
        condition: Expr,
        step: (Op, Expr),
        body: Block,
    },
    While {
        condition: Expr,
        tests_first: bool,
        body: Block,
    },
    /// The arms are for 0, 1 and so on, and the last is the default. One falls into the next.
    Switch(Expr, Vec<Block>),
    Break,
    Continue,
    Return(Option<Expr>),
    Barrier {
        local: bool,
        global: bool,
    },
    SubGroupBarrier,
    /// It declares `result`.
    Call {
        result: Var,
        function: Rc<Function>,
        arguments: Vec<Initial>,
    },
    /// It declares `result`.
    Collective {
        result: Var,
        function: Collective,
        value: Expr,
    },
    /// `cell = cell OP value`. The old value depends on the order, so nothing gets it.
    Atomic {
        cell: Place,
        op: Op,
        value: Expr,
        way: AtomicWay,
    },
    /// Adds the old value of `counter` to `total`. The sum of all tickets is the same in any order.
    Ticket {
        counter: Var,
        total: Var,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AtomicWay {
    Direct,
    CompareExchange,
    /// Each sub-group reduces its values, and its first work-item passes the result on.
    SubGroupReduce,
    /// Each sub-group scans its values, and its last work-item passes the result on.
    SubGroupScan,
}

/// The driver chooses which work-items form a sub-group, so no result depends on that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Collective {
    Reduce(Op),
    InclusiveScan(Op),
    ExclusiveSum,
    /// From this work-item of a group of one dimension.
    Broadcast(usize),
    /// The inclusive sum less the exclusive one, which is the value itself.
    SubGroupScanDifference,
    /// The sum of ones less the sub-group's size, plus the value.
    SubGroupCount,
    /// Of a value that the whole group shares.
    SubGroupBroadcast,
}
