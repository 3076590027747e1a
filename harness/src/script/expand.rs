//! Makes a script stand alone: files are inlined, and each round of a `for` becomes a step.

use super::headers::Headers;
use super::stored::as_written;
use super::syntax::{BlockMut, Buffer, For, Program, Script, Step, Structs, Word};
use super::MAIN;
use crate::base::input::plain;
use crate::base::yaml::{self, Error, Located, Node, OneOrMany, ShortOr, Value};
use indexmap::IndexMap;
use std::mem;
use std::path::Path;
use std::sync::Arc;

const MAX_STEPS: usize = 100_000;
const MAX_INCLUDE_DEPTH: usize = 8;
/// A block is four levels of the JSON that a worker gets, and serde_json reads 127.
const MAX_BLOCK_DEPTH: usize = 28;
/// Of all that `for` loops write out, and all that is included.
const MAX_BYTES: usize = 256 << 20;

type ReadFile<'a> = &'a dyn Fn(&str) -> std::io::Result<Vec<u8>>;

/// Leaves every part that was included, at any depth, in the script's own `include`.
pub fn expand(script: &mut Script, read_file: ReadFile) -> Result<(), Error> {
    let mut expander = Expander {
        read_file,
        steps: 0,
        bytes: 0,
        parts: Vec::new(),
        structs: Structs::new(),
        depth: 0,
        open_blocks: 0,
    };
    let expanded = expander.block(script.block_mut());
    script.include = OneOrMany(expander.parts);
    merge(expander.structs, &mut script.structs);
    expanded
}

/// Puts `first` before `winner`, whose values stay where both have a name.
fn merge<T>(mut first: IndexMap<String, T>, winner: &mut IndexMap<String, T>) {
    first.extend(winner.drain(..));
    *winner = first;
}

struct Expander<'a> {
    read_file: ReadFile<'a>,
    steps: usize,
    bytes: usize,
    parts: Vec<Word>,
    /// Those of the parts.
    structs: Structs,
    /// How many parts are being included, one inside another.
    depth: usize,
    open_blocks: usize,
}

impl Expander<'_> {
    fn block(&mut self, mut block: BlockMut) -> Result<(), Error> {
        if let Some(program) = block.program.take() {
            if block.programs.contains_key(MAIN) {
                return Err(program.error(
                    "`program` is named `main`, and so is one of `programs`; rename that one",
                ));
            }
            block.programs.shift_insert(0, MAIN.into(), program);
        }
        for program in block.programs.values_mut() {
            self.inline(&mut program.value).map_err(|error| error.or_at(program.line))?;
        }
        for buffer in block.buffers.values_mut() {
            self.inline_bytes(&mut buffer.value).map_err(|error| error.or_at(buffer.line))?;
        }
        for Located { line, value } in mem::take(block.steps) {
            let steps = match value {
                Step::For(template) => self.rounds(*template).map_err(|error| error.or_at(line))?,
                other => vec![other],
            };
            for mut step in steps {
                self.steps += 1;
                if self.steps > MAX_STEPS {
                    return Err(Error::at(line, format!("the case is over the limit of {MAX_STEPS} steps; split it, or loop with `each` in place of `for`")));
                }
                step.block_mut().map_or(Ok(()), |inner| self.inner_block(inner, line))?;
                block.steps.push(Located { line, value: step });
            }
        }
        mem::take(block.include).iter().rev().try_for_each(|path| self.include(path, &mut block))
    }

    fn inner_block(&mut self, block: BlockMut, line: u32) -> Result<(), Error> {
        if self.open_blocks == MAX_BLOCK_DEPTH {
            return Err(Error::at(
                line,
                format!("blocks are nested over {MAX_BLOCK_DEPTH} deep; flatten them"),
            ));
        }
        self.open_blocks += 1;
        self.block(block)?;
        self.open_blocks -= 1;
        Ok(())
    }

    /// Puts a part before what a block has. Where both declare a name, the block wins.
    fn include(&mut self, path: &Word, block: &mut BlockMut) -> Result<(), Error> {
        if self.depth == MAX_INCLUDE_DEPTH {
            return Err(path.error(format!(
                "includes go in a circle, or over {MAX_INCLUDE_DEPTH} deep; remove this one"
            )));
        }
        let bytes = self.bytes(path)?;
        self.spend(bytes.len().max(4096)).map_err(|error| error.or_at(path.line))?;
        let mut part = super::part::read(path, &bytes, &mut self.parts)?;
        merge(mem::take(&mut part.structs), &mut self.structs);
        self.depth += 1;
        self.block(part.block_mut()).map_err(|error| error.or_at(path.line))?;
        self.depth -= 1;
        merge(part.lets, block.lets);
        merge(part.contexts, block.contexts);
        merge(part.queues, block.queues);
        merge(part.samplers, block.samplers);
        merge(part.programs, block.programs);
        merge(part.buffers, block.buffers);
        block.steps.splice(..0, part.steps);
        Ok(())
    }

    fn spend(&mut self, bytes: usize) -> Result<(), Error> {
        self.bytes = self.bytes.saturating_add(bytes);
        if self.bytes > MAX_BYTES {
            return Err(Error::new(
                "with its `for` loops and included files written out, the case is over 256 MiB; split it",
            ));
        }
        Ok(())
    }

    /// A `for` of one round for each of its rounds.
    fn rounds(&mut self, mut template: For) -> Result<Vec<Step>, Error> {
        let rounds = mem::take(&mut template.rounds);
        if rounds.is_empty() || template.variables.is_empty() {
            return Err(Error::new(
                "`for` has nothing to repeat; give it a variable, and at least one word under `in`",
            ));
        }
        for variable in template.variables.iter() {
            super::validate::identifier(variable).map_err(|cause| variable.error(cause))?;
        }
        let json =
            serde_json::to_value(&template).map_err(|error| Error::new(error.to_string()))?;
        let written = as_written(&json, 0);
        let mut steps = Vec::new();
        for words in rounds {
            let (wanted, given) = (template.variables.len(), words.len());
            if wanted != given {
                let message = format!("`for` has {wanted} variables, and this round {given} words; give one word for each variable");
                return Err(Error::at(words.first().map_or(0, |word| word.line), message));
            }
            let mut node = written.clone();
            for (variable, word) in template.variables.iter().zip(words.iter()) {
                self.substitute(&mut node, &format!("{{{}}}", **variable), word)?;
            }
            let round: For = yaml::from_node(&node)?;
            steps.push(Step::For(Box::new(For { rounds: vec![words], ..round })));
        }
        Ok(steps)
    }

    /// Puts a word in the place of `{name}`, in every text and key.
    fn substitute(&mut self, node: &mut Node, place: &str, word: &str) -> Result<(), Error> {
        match &mut node.value {
            Value::Null(_) => Ok(()),
            Value::Text(text) => self.replace(text, place, word),
            Value::List(items) => {
                items.iter_mut().try_for_each(|item| self.substitute(item, place, word))
            }
            Value::Map(entries) => entries.iter_mut().try_for_each(|(key, value)| {
                self.replace(key, place, word)?;
                self.substitute(value, place, word)
            }),
        }
    }

    fn replace(&mut self, text: &mut Arc<str>, place: &str, word: &str) -> Result<(), Error> {
        let count = text.matches(place).count();
        self.spend(text.len() + count * word.len())?;
        if count > 0 {
            *text = text.replace(place, word).into();
        }
        Ok(())
    }

    fn inline(&self, program: &mut Program) -> Result<(), Error> {
        let OneOrMany(more) = mem::take(&mut program.files);
        let files = program.file.take().into_iter().chain(more);
        let read = |path: &Path| self.text(&Word { line: 0, value: path.to_str()?.into() }).ok();
        let (mut headers, mut parts) = (Headers::of(program, &read), Vec::new());
        for path in files {
            let text = headers.rewrite(Path::new(path.as_str()), &self.text(&path)?);
            program.joined_files.push((path.value, text.split('\n').count()));
            parts.push(text);
        }
        parts.extend(program.source.take().map(|text| headers.rewrite("source".as_ref(), &text)));
        program.source = (!parts.is_empty()).then(|| parts.join("\n"));
        program.includes.extend(headers.finish()?);
        for header in program.headers.values_mut().chain(program.includes.values_mut()) {
            if let ShortOr::Full(kept) = header {
                *header = ShortOr::Short(self.text(&kept.file)?);
            }
        }
        if let Some(path) = program.il.take() {
            if program.il_hex.is_some() {
                return Err(path.error("the program has both `il` and `il-hex`; remove one"));
            }
            program.il_hex = Some(Word { line: path.line, value: hex::encode(self.bytes(&path)?) });
        }
        Ok(())
    }

    fn inline_bytes(&self, buffer: &mut Buffer) -> Result<(), Error> {
        let OneOrMany(files) = mem::take(&mut buffer.file);
        let Some(first) = files.first() else { return buffer.raw_bytes().map(drop) };
        if buffer.hex.is_some() {
            return Err(first.error("the buffer has both `file` and `hex`; remove one"));
        }
        let parts = files.iter().map(|path| self.bytes(path).map(hex::encode));
        buffer.hex = Some(Word { line: first.line, value: parts.collect::<Result<_, _>>()? });
        Ok(())
    }

    fn bytes(&self, path: &Word) -> Result<Vec<u8>, Error> {
        (self.read_file)(path)
            .map_err(|cause| path.error(format!("cannot read `{}`: {}", **path, plain(&cause))))
    }

    /// Kernels in the wild have Latin-1 in their comments, so bad UTF-8 is let through.
    fn text(&self, path: &Word) -> Result<String, Error> {
        Ok(String::from_utf8_lossy(&self.bytes(path)?).trim_start_matches('\u{feff}').into())
    }
}
