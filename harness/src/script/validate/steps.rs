//! Checks steps.

use super::{declare, ensure, identifier, Checked, Data, Symbol, Validator};
use crate::base::yaml::{Error, Located, ShortOr};
use crate::opencl::names::{AnswerType, QueryFunction};
use crate::reference::Scalar;
use crate::script::names::{self, Kind, THREAD};
use crate::script::op::Route;
use crate::script::recipe::pattern;
use crate::script::storage::Storage;
use crate::script::syntax::*;
use crate::script::MAX_ARGUMENTS;

fn mappable(storage: Storage) -> bool {
    !storage.is_hosts_own()
}

fn prints(steps: &[Located<Step>]) -> bool {
    steps.iter().any(|step| match &**step {
        Step::Launch(launch) => launch.prints.is_some(),
        other => other.block().is_some_and(|block| prints(block.steps)),
    })
}

impl<'s> Validator<'s> {
    pub(super) fn step(&mut self, step: &'s Step) -> Checked {
        names::error_codes(step.errors())?;
        if let Some(block) = step.block() {
            let checked = block.programs.values().any(|program| program.is_check())
                || block.buffers.values().any(|buffer| !buffer.error.is_empty());
            ensure(
                checked || !block.steps.is_empty(),
                "the block has no steps; add `steps`, or remove the block",
            )?;
        }
        let keys = step.command_keys();
        if let Some(keys) = &keys {
            self.all_exist(Kind::Queue, keys.queue)?;
            self.all_exist(Kind::Event, keys.after)?;
            ensure(
                keys.event.is_none() || keys.error.is_empty(),
                "a command that fails has no `event`; remove `event` or `error`",
            )?;
        }
        self.own_keys(step)?;
        if let Some(event) = keys.and_then(|keys| keys.event) {
            self.define(Kind::Event, event);
        }
        Ok(())
    }

    fn own_keys(&mut self, step: &'s Step) -> Checked {
        match step {
            Step::Launch(launch) => self.launch(launch),
            Step::Check(check) => self.check(check),
            Step::Assert(it) => ensure(
                self.formula(&it.assert)?.observes,
                "the assertion cannot fail on any driver: it uses no `got.NAME`, `device.NAME` or the like; make it depend on what the driver did",
            ),
            Step::Store(store) => {
                let data = self.part(&store.store, &store.store, &store.offset, &store.count)?;
                self.contents(&data.layout, &store.value, &store.fields)
            }
            Step::Reset(it) => self.some(Kind::Value, &it.reset),
            Step::Each(each) => {
                ensure(!each.each.is_empty(), "`each` needs a variable; name one")?;
                let outer = self.symbols.len();
                let observes = self.formula(&each.values)?.observes;
                self.variables(&each.each, observes)?;
                // The condition is evaluated with the block's `let`, before its buffers are made.
                self.block(each.block(), each.condition.as_ref())?;
                self.leave(outer);
                Ok(())
            }
            Step::For(it) => declare::requires(&it.requires).and_then(|()| self.block(it.block(), None)),
            Step::When(when) => {
                declare::requires(&when.requires)?;
                self.formula(&when.when)?;
                self.block(when.block(), None)
            }
            Step::Threads(threads) => {
                self.formula(&threads.threads)?;
                ensure(!prints(threads.block().steps), "threads share one output, so `prints` cannot be in them; move the launch out of `threads`")?;
                let outer = self.symbols.len();
                self.variables(&[Word { line: 0, value: THREAD.into() }], false)?;
                self.block(threads.block(), None)?;
                // A thread's events are its own.
                self.symbols.truncate(outer);
                Ok(())
            }
            Step::Read(read) => {
                self.single(&read.read, "`read`", Storage::is_object)?;
                self.single(&read.to, "`to` of `read`", |it| !it.is_object())?;
                self.transfer(read.transfer())
            }
            Step::Write(write) => {
                self.single(&write.write, "`write`", Storage::is_object)?;
                self.single(&write.from, "`from` of `write`", |it| !it.is_object())?;
                self.transfer(write.transfer())
            }
            Step::Copy(copy) => {
                let (from, to) = (self.data(&copy.copy)?.storage, self.data(&copy.to)?.storage);
                ensure(from.is_object() == to.is_object(), "a `copy` cannot do this; write `read` or `write`")?;
                self.transfer(copy.transfer())
            }
            Step::Fill(fill) => {
                let data = self.single(&fill.fill, "`fill`", mappable)?;
                self.window(&data, &fill.offset, &fill.count, &fill.region)?;
                let typed = fill.element.is_some();
                ensure(!typed || data.storage != Storage::Image, "an image's colour has no `type`; remove it, since the image's format decides")?;
                let layout = fill.element.as_ref().map_or(Ok(data.layout), |it| self.layouts.get(it))?;
                self.contents(&layout, &fill.value, &fill.fields)
            }
            Step::Map(map) => {
                let data = self.single(&map.map, "`map`", mappable)?;
                self.window(&data, &map.offset, &map.count, &map.region)?;
                let data = Some(Data { storage: Storage::View, ..data });
                self.define_value(&map.view, Symbol { data, ..Symbol::default() })
            }
            Step::Unmap(it) => self.single(&it.unmap, "`unmap`", |it| it == Storage::View).map(drop),
            Step::Migrate(it) => {
                ensure(!it.migrate.is_empty(), "the list is empty; name at least one")?;
                it.migrate.iter().try_for_each(|it| self.single(it, "`migrate`", Storage::is_object).map(drop))
            }
            Step::Free(it) => self.single(&it.free, "`free`", Storage::is_svm).map(drop),
Step::Flush(it) => self.some(Kind::Queue, &it.flush),
            Step::Finish(it) => self.some(Kind::Queue, &it.finish),
            Step::Wait(it) => self.some(Kind::Event, &it.wait),
            Step::UserEvent(it) => {
                self.define(Kind::Event, &it.user_event);
                self.all_exist(Kind::Context, &it.context)
            }
            Step::Signal(it) => self.all_exist(Kind::Event, [&it.signal]).and(self.formulas(&it.status)),
            Step::Callback(it) => {
                self.define(Kind::Callback, &it.callback);
                self.all_exist(Kind::Event, [&it.of]).and(self.formulas(&it.status))
            }
            Step::Destructor(it) => {
                self.define(Kind::Callback, &it.destructor);
                self.single(&it.of, "a destructor", Storage::is_object).map(drop)
            }
            Step::Called(it) => {
                ensure(it.after.is_none() || it.times != Some(0), "`after` needs a callback that has run; remove `after`, or `times: 0`")?;
                ensure(it.times.unwrap_or(1) <= 1, "`times` is out of range; write 0 or 1")?;
                self.all_exist(Kind::Callback, [&it.called].into_iter().chain(&it.after))
            }
            Step::Sleep(it) => self.formulas([&it.sleep]),
            Step::Info(info) => self.info(info),
            Step::Retain(it) => self.reference(&it.retain, Storage::is_object),
            Step::Release(it) => self.reference(&it.release, mappable),
            Step::UnloadCompiler(it) => ensure(it.unload_compiler, "write `unload-compiler: true`"),
            Step::Build(_) | Step::Marker(_) | Step::Barrier(_) => Ok(()),
        }
    }

    fn some(&self, kind: Kind, names: &[Word]) -> Checked {
        ensure(!names.is_empty(), format!("the step names no {}", kind.word()))?;
        self.all_exist(kind, names)
    }

    /// `KIND.NAME`, or memory of a kind that fits.
    fn reference(&self, reference: &Word, fits: fn(Storage) -> bool) -> Checked {
        match Kind::split(reference) {
            (Kind::Value, _) => self.single(reference, "this step", fits).map(drop),
            (kind, name) => self.exists(kind, name).map_err(|cause| reference.error(cause)),
        }
    }

    fn launch(&mut self, launch: &Launch) -> Checked {
        self.all_exist(Kind::Kernel, [&launch.launch])?;
        if let Some(lines) = &launch.prints {
            ensure(
                launch.error.is_empty(),
                "a launch that fails `prints` nothing; remove `prints` or `error`",
            )?;
            let is_line = |line: &String| !line.contains(['\n', '\0']);
            ensure(
                lines.iter().all(is_line),
                "an item of `prints` holds a line break; write each line as an item of its own",
            )?;
        }
        let dimensions = launch.global.len();
        ensure(
            (1..=3).contains(&dimensions),
            format!("`global` has {dimensions} sizes; give from 1 to 3"),
        )?;
        for (key, sizes) in [("local", &launch.local), ("offset", &launch.offset)] {
            let message = format!(
                "`global` has {dimensions} sizes, and `{key}` {}; give both the same number",
                sizes.len()
            );
            ensure(sizes.is_empty() || sizes.len() == dimensions, message)?;
        }
        ensure(
            !launch.no_event || launch.event.is_none(),
            "the launch has both `event` and `no-event`; remove one",
        )?;
        self.formulas(launch.global.iter().chain(&*launch.local).chain(&*launch.offset))?;
        ensure(
            launch.args.len().max(launch.original_args.len()) <= MAX_ARGUMENTS,
            format!("a launch has at most {MAX_ARGUMENTS} arguments"),
        )?;
        launch.args.iter().chain(&launch.original_args).try_for_each(|argument| {
            match &argument.value {
                ShortOr::Short(name) => self.named_argument(name),
                ShortOr::Full(full) => self.argument(full),
            }
            .map_err(|error| error.or_at(argument.line))
        })
    }

    fn named_argument(&self, name: &str) -> Checked {
        if names::is_null(name) || self.symbol(Kind::Sampler, name).is_some() {
            return Ok(());
        }
        let is_number = self.symbol(Kind::Value, name).is_some_and(|symbol| symbol.data.is_none());
        let hint =
            format!("a value needs its type: write `{{type: int, value: {name}}}` or the like");
        ensure(!is_number && identifier(name).is_ok(), hint)?;
        let storage = self.data_named(name)?.storage;
        ensure(
            mappable(storage),
            format!("a kernel cannot take `{name}`, which is {}", storage.describe()),
        )
    }

    fn argument(&mut self, it: &Argument) -> Checked {
        let valued = it.value.is_some() || !it.fields.is_empty();
        let forms = [
            valued,
            it.values.is_some(),
            it.local.is_some(),
            it.svm.is_some(),
            it.address.is_some(),
        ];
        ensure(
            forms.iter().filter(|&&given| given).count() == 1,
            "the argument has no value, or several; give it one of: `value`, `fields`, `values`, `local`, `svm`, `address`",
        )?;
        ensure(
            it.local.is_some() == it.len.is_some(),
            "`local` and `len` go together; give both, as in `{local: float, len: 64}`",
        )?;
        ensure(it.offset.is_none() || it.svm.is_some(), "`offset` goes with `svm`; remove it")?;
        self.formulas(it.len.iter().chain(&it.offset).chain(&it.values))?;
        let layout = it.element.as_ref().map(|name| self.layouts.get(name)).transpose()?;
        if let Some(buffer) = &it.address {
            ensure(
                self.data(buffer)?.addressed,
                "`address` needs a buffer with `memory: addressed`; add that to the buffer",
            )?;
            let number = layout.is_none_or(|layout| layout.plain() == Some(Scalar::ULong.into()));
            return ensure(
                number,
                "an address cannot have this `type`; write `ulong`, or leave it out",
            );
        }
        match (layout, &it.local, &it.svm) {
            (None, Some(local), _) => self.layouts.get(local).map(drop),
            (None, _, Some(svm)) => self.single(svm, "`svm`", Storage::is_svm).map(drop),
            (None, None, None) => {
                Err(Error::new("the key `type` is missing; add one such as `type: float`"))
            }
            (Some(layout), None, None) if valued => self.contents(&layout, &it.value, &it.fields),
            (Some(layout), None, None) => ensure(
                layout.plain().is_some(),
                "`values` cannot be structs; write an argument with `fields` for each",
            ),
            (Some(_), ..) => Err(Error::new("`local` and `svm` take no `type`; remove it")),
        }
    }

    /// Memory of which a check or a store takes `count` elements from `offset`.
    fn part(
        &mut self,
        name: &str,
        at: &Word,
        offset: &Option<Formula>,
        count: &Option<Formula>,
    ) -> Result<Data, Error> {
        let data = self.data_named(name).map_err(|cause| at.error(cause))?;
        let whole = offset.is_none() && count.is_none();
        let divisible = !data.split && data.storage != Storage::Image;
        ensure(
            whole || divisible,
            "an image or a split buffer takes no `offset` or `count` here; remove them",
        )?;
        self.formulas(offset.iter().chain(count))?;
        Ok(data)
    }

    fn check(&mut self, check: &Check) -> Checked {
        let (buffer, field) = names::buffer_and_field(&check.check);
        let data = self.part(buffer, &check.check, &check.offset, &check.count)?;
        let element = data.layout.field(field).map_err(|cause| check.check.error(cause))?.element;
        let bounds = || check.ulp.iter().chain(&check.abs).chain(&check.rel);
        self.formulas(bounds().chain(&check.mask).chain([&check.equals]))?;
        ensure(
            check.ulp.is_none() || element.scalar.is_float(),
            "`ulp` is for floating-point types; remove it, or use `abs`",
        )?;
        if check.equals.text().strip_prefix("got.") == Some(&check.check) {
            return Err(check
                .equals
                .error("the check cannot fail: it compares a buffer with itself; give the values that you expect"));
        }
        for bound in bounds() {
            match bound.text().parse::<f64>() {
                Ok(limit) if limit == f64::INFINITY => {
                    return Err(bound.error(
                        "the check cannot fail: its tolerance is infinite; give a finite one",
                    ))
                }
                Ok(limit) if limit < 0.0 || limit.is_nan() => {
                    return Err(
                        bound.error("the tolerance is negative or not a number; give 0 or more")
                    )
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// The part of memory that a fill or a map is for.
    fn window(
        &mut self,
        data: &Data,
        offset: &[Formula],
        count: &Option<Formula>,
        region: &[Formula],
    ) -> Checked {
        let fits = match data.storage {
            Storage::Image => count.is_none() && offset.len() <= 3 && region.len() <= 3,
            _ => region.is_empty() && offset.len() <= 1,
        };
        ensure(
            fits,
            "these keys do not fit this memory; give a buffer one `offset` and a `count`, and an image `[x, y, z]` and a `region`",
        )?;
        self.formulas(offset.iter().chain(count).chain(region))
    }

    fn transfer(&mut self, transfer: Transfer) -> Checked {
        let Transfer { from, to, count, region, peer } = transfer;
        let source = self.single(from.name, "a transfer", |_| true)?.storage;
        let backend = self.single(to.name, "a transfer", |_| true)?.storage;
        let route = Route::between(source, backend, !region.is_empty(), peer).ok_or_else(|| {
            Error::new(format!(
                "OpenCL has no such copy from {} to {}",
                source.describe(),
                backend.describe()
            ))
        })?;
        let shaped = !region.is_empty() || source == Storage::Image || backend == Storage::Image;
        ensure(region.len() <= 3, "`region` has no size, or too many; give from 1 to 3")?;
        ensure(
            count.is_none() || !shaped,
            "an image or a rectangle has no `count`; write `region`",
        )?;
        for (side, storage) in [(from, source), (to, backend)] {
            let pitched = shaped && storage != Storage::Image && route != Route::CopyImage;
            let (offsets, pitches) = (
                if pitched || storage == Storage::Image { 3 } else { 1 },
                if pitched { 2 } else { 0 },
            );
            let name = &**side.name;
            ensure(
                side.offset.len() <= offsets,
                format!("`{name}` has too many offsets; give at most {offsets}"),
            )?;
            ensure(
                side.pitch.len() <= pitches,
                format!("`{name}` has too many pitches; give at most {pitches}"),
            )?;
            self.formulas(side.offset.iter().chain(side.pitch))?;
        }
        self.formulas(region.iter().chain(count))
    }

    fn info(&mut self, info: &Info) -> Checked {
        let query = names::query(&info.info).map_err(|cause| info.info.error(cause))?;
        match (Kind::asked_by(query.function), &info.of) {
            (None, of) if query.function == QueryFunction::Device => {
                self.all_exist(Kind::Context, of)?
            }
            (None, of) => ensure(of.is_none(), format!("{} takes no `of`; remove it", query.name))?,
            (Some(Kind::Value), Some(of)) => {
                self.single(of, "`of`", Storage::is_object).map(drop)?
            }
            (Some(kind), Some(of)) => self.all_exist(kind, [of])?,
            (Some(kind), None) => ensure(
                kind != Kind::Value && self.symbol(kind, crate::script::MAIN).is_some(),
                format!("{} needs `of`, to name a {}", query.name, kind.word()),
            )?,
        }
        use QueryFunction::{Argument, DeviceIds, ImageFormats};
        let takes_argument = matches!(query.function, Argument | DeviceIds | ImageFormats);
        let verb = if takes_argument { "needs" } else { "takes no" };
        ensure(info.arg.is_some() == takes_argument, format!("{} {verb} `arg`", query.name))?;
        let numbers = info.equals.is_some() || info.variable.is_some();
        let (fits, keys) = match query.answer {
            AnswerType::Text => (!numbers && info.is.is_none(), "`matches`"),
            AnswerType::Pointer => {
                (info.equals.is_none() && info.matches.is_none(), "`is` or `as`")
            }
            _ => (info.matches.is_none() && info.is.is_none(), "`equals` or `as`"),
        };
        ensure(fits, format!("the answer to {} goes with {keys}", query.name))?;
        let answered = numbers || info.matches.is_some() || info.is.is_some();
        ensure(
            !answered || info.error.is_empty(),
            "a query that fails has no answer; remove `error`, or what it expects of the answer",
        )?;
        self.formulas(info.arg.iter().chain(&info.equals))?;
        info.matches.as_ref().map(pattern).transpose()?;
        if let Some(is) = &info.is {
            if !names::is_null(is) && !["platform", "device"].contains(&is.as_str()) {
                self.reference(is, |_| true)?;
            }
        }
        self.variables(info.variable.as_slice(), true)
    }
}
