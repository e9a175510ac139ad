//! Writes the file of a traced run, record by record, so that it survives a crash.
//!
//! Memory that the host can see is used in place. So before a launch, what the host has changed there counts as an
//! upload, and after it, what the kernel has written there counts as a download.

use crate::{
    calls,
    driver::operands::Side,
    executor::Invocation,
    launch::Launch,
    settings,
    state::{self, Device},
};
use grader_checkers::{Map, Recorder, Region, Space, Tracer};
use grader_protocol::{
    Buffer, MemoryKind, TRACE_VARIABLE,
    trace::{self, BufferKind, HostCall, MOST_BYTES, ORDERS_FILE, Orders, Record, Rows, TRACE_FILE, Transfer},
};
use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    fs::File,
    hash::{DefaultHasher, Hasher},
    io::Write,
    ops::Range,
    path::Path,
    sync::{
        LazyLock, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

pub static IS_ON: LazyLock<bool> = LazyLock::new(|| settings::get(TRACE_VARIABLE).is_some());

/// Whether only the followed blocks run, so that a block's index says nothing of a launch's progress.
pub static SKIPS_BLOCKS: AtomicBool = AtomicBool::new(false);

pub struct Journal {
    file: File,
    written: u64,
    orders: Orders,
    tracer: Tracer,
    buffers: u32,
    calls: usize,
    /// The number and the length of each buffer of global memory, by its address.
    global: BTreeMap<usize, (u32, usize)>,
    /// The number of each shared buffer, by its symbol and its length.
    shared: BTreeMap<(Option<String>, usize), u32>,
    /// What each buffer that the host can see held after its last launch.
    seen: BTreeMap<u32, Vec<u8>>,
    /// The downloads by their digests.
    downloads: HashMap<u64, u32>,
}

pub fn journal() -> Option<MutexGuard<'static, Journal>> {
    static JOURNAL: LazyLock<Option<Mutex<Journal>>> = LazyLock::new(|| Journal::open().map(Mutex::new));
    Some(JOURNAL.as_ref()?.lock().unwrap_or_else(PoisonError::into_inner))
}

/// Does nothing unless the run is traced.
pub fn note(entry: impl FnOnce(&mut Journal)) {
    if let Some(mut journal) = journal() {
        entry(&mut journal);
    }
}

pub fn call(call: HostCall, stream: Option<usize>) {
    note(|journal| journal.call(call, stream));
}

/// # Safety
/// The range must be readable, and nothing may write to it while the slice is alive.
unsafe fn bytes<'a>(range: Range<usize>) -> &'a [u8] {
    // SAFETY: the contract allows this slice.
    unsafe { std::slice::from_raw_parts(range.start as *const u8, range.len()) }
}

fn digest(bytes: &[u8]) -> u64 {
    let mut hasher = DefaultHasher::new();
    hasher.write(bytes);
    hasher.finish()
}

fn whole(buffer: u32, pitch: usize) -> Rows {
    Rows { buffer, offset: 0, pitch }
}

impl Journal {
    fn open() -> Option<Self> {
        let folder = Path::new(settings::get(TRACE_VARIABLE)?);
        let mut orders: Orders = postcard::from_bytes(&std::fs::read(folder.join(ORDERS_FILE)).ok()?).ok()?;
        SKIPS_BLOCKS.store(orders.only_until.is_some(), Relaxed);
        let mut tracer = Tracer::default();
        tracer.followed = std::mem::take(&mut orders.followed);
        Some(Self {
            file: File::create(folder.join(TRACE_FILE)).ok()?,
            written: 0,
            orders,
            tracer,
            buffers: 0,
            calls: 0,
            global: BTreeMap::new(),
            shared: BTreeMap::new(),
            seen: BTreeMap::new(),
            downloads: HashMap::new(),
        })
    }

    fn write(&mut self, record: &Record, contents: &[u8]) {
        let record = postcard::to_allocvec(record).unwrap_or_default();
        self.written += (record.len() + contents.len()) as u64;
        let result = self.file.write_all(&record).and_then(|()| self.file.write_all(contents));
        if result.is_err() || self.written > MOST_BYTES {
            state::give_up();
        }
    }

    fn add_buffer(&mut self, kind: BufferKind, len: usize, contents: &[u8]) -> u32 {
        self.write(&Record::Buffer { kind, len }, contents);
        self.buffers += 1;
        self.buffers - 1
    }

    fn call(&mut self, call: HostCall, stream: Option<usize>) {
        // A launch's record is not whole until it has run.
        let is_launch = matches!(call, HostCall::Launch(_));
        self.write(&Record::Call { call, stream, trace: calls::host_trace() }, &[]);
        self.calls += 1;
        if !is_launch {
            self.end_if_done();
        }
    }

    fn end_if_done(&self) {
        if self.orders.only_until.is_some_and(|calls| self.calls >= calls) {
            state::give_up();
        }
    }

    pub fn allocate(&mut self, start: usize, len: usize) {
        let buffer = self.add_buffer(BufferKind::Allocation, len, &[]);
        self.global.insert(start, (buffer, len));
        self.call(HostCall::Allocate(buffer), None);
    }

    pub fn free(&mut self, start: usize) {
        self.rescue(start);
        if let Some((buffer, _)) = self.global.remove(&start) {
            self.seen.remove(&buffer);
            self.call(HostCall::Free(buffer), None);
        }
    }

    pub fn end(&mut self, device: &Device) {
        device.memory.allocations().for_each(|(start, _)| self.rescue(start));
    }

    /// A program that downloads nothing still has results to show.
    fn rescue(&mut self, start: usize) {
        let is_computed = self.global.get(&start).is_some_and(|(buffer, _)| self.tracer.computed.contains(buffer));
        if is_computed && self.downloads.is_empty() {
            self.download_whole(start);
            self.downloads.clear();
        }
    }

    /// The buffer that holds an address, and the offset into it. A variable becomes a buffer at its first use.
    fn find(&mut self, device: &Device, address: usize) -> Option<(u32, usize)> {
        if let Some(variable) = device.variable_at(address) {
            self.add_variable(variable.range(), &variable.symbol);
        }
        let (&start, &(buffer, len)) = self.global.range(..=address).next_back()?;
        (address - start < len).then_some((buffer, address - start))
    }

    fn add_variable(&mut self, range: Range<usize>, symbol: &str) {
        if !self.global.contains_key(&range.start) {
            let buffer = self.add_buffer(BufferKind::Variable(symbol.into()), range.len(), &[]);
            self.global.insert(range.start, (buffer, range.len()));
        }
    }

    fn rows(&mut self, device: &Device, side: &Side) -> Option<Rows> {
        self.find(device, side.start).map(|(buffer, offset)| Rows { buffer, offset, pitch: side.pitch })
    }

    /// # Safety
    /// The rows must be the device's, readable and writable, and no kernel may be running.
    unsafe fn upload(&mut self, to: Rows, rows: &[Range<usize>], stream: Option<usize>) {
        // SAFETY: the contract allows this.
        let contents = Vec::from_iter(rows.iter().map(|row| unsafe { bytes(row.clone()) })).concat();
        let same_as = (!self.downloads.is_empty()).then(|| self.downloads.get(&digest(&contents)).copied()).flatten();
        let (width, height) = (rows[0].len(), rows.len());
        let buffer = self.add_buffer(BufferKind::Upload { same_as }, contents.len(), &contents);
        if let Some((_, offsets)) = self.orders.perturbed.as_ref().filter(|(wanted, _)| *wanted == buffer) {
            for offset in offsets.range(..contents.len()) {
                // SAFETY: the byte is in one of the rows.
                unsafe { *((rows[offset / width].start + offset % width) as *mut u8) ^= 0x80 };
            }
        }
        self.tracer.computed.extend(same_as.map(|_| to.buffer));
        let transfer = Transfer { to, from: Some(whole(buffer, width)), width, height, is_implicit: stream.is_none() };
        self.call(HostCall::Copy(transfer), stream);
    }

    /// Without a stream it is implicit, as an upload is.
    fn download(&mut self, from: Rows, contents: &[u8], width: usize, stream: Option<usize>) {
        let buffer = self.add_buffer(BufferKind::Download, contents.len(), contents);
        self.downloads.insert(digest(contents), buffer);
        let (to, height) = (whole(buffer, width), contents.len() / width);
        self.call(
            HostCall::Copy(Transfer { to, from: Some(from), width, height, is_implicit: stream.is_none() }),
            stream,
        );
    }

    fn download_whole(&mut self, start: usize) {
        if let Some(&(buffer, len)) = self.global.get(&start) {
            // SAFETY: a buffer is listed only while it is mapped, and no kernel runs while the journal is written.
            self.download(whole(buffer, len), unsafe { bytes(start..start + len) }, len, None);
        }
    }

    /// Each side comes with whether only the device can see it.
    ///
    /// # Safety
    /// Both sides must have been checked, the copy must have been made, and no kernel may be running.
    pub unsafe fn copy(&mut self, device: &Device, to: (&Side, bool), from: (&Side, bool), stream: usize) {
        let Side { width, height, .. } = *to.0;
        let [destination, source] = [to, from].map(|(side, is_device)| is_device.then(|| self.rows(device, side))?);
        match (destination, source) {
            (Some(to), Some(from)) => {
                if self.tracer.computed.contains(&from.buffer) {
                    self.tracer.computed.insert(to.buffer);
                }
                let transfer = Transfer { to, from: Some(from), width, height, is_implicit: false };
                self.call(HostCall::Copy(transfer), Some(stream));
            }
            // SAFETY: the contract is this function's.
            (Some(rows), None) => unsafe { self.upload(rows, &to.0.rows(), Some(stream)) },
            (None, Some(rows)) => {
                // SAFETY: the contract covers these rows.
                let contents = Vec::from_iter(from.0.rows().into_iter().map(|row| unsafe { bytes(row) }));
                self.download(rows, &contents.concat(), width, Some(stream));
            }
            (None, None) => {}
        }
    }

    pub fn fill(&mut self, device: &Device, side: &Side, stream: usize) {
        if let Some(to) = self.rows(device, side) {
            let transfer = Transfer { to, from: None, width: side.width, height: side.height, is_implicit: false };
            self.call(HostCall::Copy(transfer), Some(stream));
        }
    }

    /// The addresses of the buffers that both the host and this launch may use in place.
    fn used_in_place(device: &Device, launch: &Launch) -> Vec<usize> {
        let is_used = |&(start, allocation): &(usize, &crate::memory::Allocation)| {
            let is_passed = launch.pointers.iter().any(|pointer| (start..start + allocation.len()).contains(pointer));
            allocation.kind == MemoryKind::Managed || allocation.is_host_visible() && is_passed
        };
        let variables =
            launch.invocation.module.variables().filter(|it| it.kind == crate::module::VariableKind::Managed);
        let allocations = device.memory.allocations().filter(is_used).map(|(start, _)| start);
        allocations.chain(variables.map(|variable| variable.range().start)).collect()
    }

    pub fn begin_launch(&mut self, device: &Device, launch: &Launch) {
        let Invocation { module, grid, .. } = launch.invocation;
        // Two builds of one program must number their buffers alike.
        let variables = BTreeMap::from_iter(module.variables().map(|variable| (&variable.symbol, variable.range())));
        variables.into_iter().for_each(|(symbol, range)| self.add_variable(range, symbol));
        let locals = (module.locals)();
        let arrays = module.shared.iter().map(|it| (Some(it.symbol.clone()), it.range(&locals).len()));
        let mut shared = Vec::new();
        for key in BTreeSet::from_iter(arrays).into_iter().chain([(None, launch.dynamic_shared)]) {
            let known = self.shared.get(&key).copied();
            let buffer = known.unwrap_or_else(|| self.add_buffer(BufferKind::Shared(key.0.clone()), key.1, &[]));
            self.shared.insert(key, buffer);
            shared.push(buffer);
        }
        Self::used_in_place(device, launch).into_iter().for_each(|start| self.upload_changes(start));

        let arguments = launch.pointers.iter().map(|&pointer| self.find(device, pointer)).collect();
        let (site, grid_dim, block_dim) = (launch.kernel_site, grid.grid_dim, grid.block_dim);
        let kernel = site.and_then(|site| module.function_at(site)).unwrap_or_default().into();
        let record = trace::Launch { kernel, site, grid_dim, block_dim, arguments, shared };
        self.call(HostCall::Launch(record), Some(launch.stream));
    }

    fn upload_changes(&mut self, start: usize) {
        let Some(&(buffer, len)) = self.global.get(&start) else { return };
        // SAFETY: a buffer is listed only while it is mapped, and the launch has not begun.
        let now = unsafe { bytes(start..start + len) };
        let changed = match self.seen.get(&buffer) {
            Some(before) => {
                let differs = |&offset: &usize| before[offset] != now[offset];
                (0..len).find(differs).zip((0..len).rfind(differs)).map(|(first, last)| first..last + 1)
            }
            None => Some(0..len),
        };
        if let Some(Range { start: offset, end }) = changed {
            let row = start + offset..start + end;
            // SAFETY: as above.
            unsafe { self.upload(Rows { buffer, offset, pitch: len }, std::slice::from_ref(&row), None) };
            // SAFETY: as above.
            self.seen.insert(buffer, unsafe { bytes(start..start + len) }.to_vec());
        }
    }

    /// The blocks of this launch that are to run, unless all are.
    pub fn only_blocks(&self, launch: u32) -> Option<BTreeSet<u64>> {
        let followed = self.tracer.followed.range((launch, 0)..=(launch, u64::MAX));
        self.orders.only_until.map(|_| followed.map(|&(_, block)| block).collect())
    }

    pub fn recorder(&mut self, invocation: &Invocation, map: &Map) -> Recorder<'_> {
        let buffer = |region: &Region| match (region.space, &region.buffer) {
            (Space::Global, _) => self.global.get(&region.start).map(|&(buffer, _)| buffer),
            (Space::Shared, Buffer::Variable { symbol, .. }) => {
                self.shared.get(&(Some(symbol.clone()), region.len)).copied()
            }
            (Space::Shared, _) => self.shared.get(&(None, region.len)).copied(),
            (Space::Unchecked | Space::Freed, _) => None,
        };
        let buffers = map.regions().iter().map(buffer).collect();
        Recorder::new(&mut self.tracer, invocation.grid, buffers, invocation.module.reports_flow)
    }

    /// After a fault the host can download nothing, so the launch's arguments are kept as they are.
    pub fn end_launch(&mut self, device: &Device, launch: &Launch, has_faulted: bool) {
        let mut activity = std::mem::take(&mut self.tracer.activity);
        activity.has_faulted = has_faulted;
        self.write(&Record::Ran(activity.into()), &[]);
        self.end_if_done();
        let mut kept = Self::used_in_place(device, launch);
        kept.retain(|start| self.global.get(start).is_some_and(|(buffer, _)| self.tracer.computed.contains(buffer)));
        for &start in &kept {
            let (buffer, len) = self.global[&start];
            // SAFETY: a buffer is listed only while it is mapped, and the launch has ended.
            self.seen.insert(buffer, unsafe { bytes(start..start + len) }.to_vec());
        }
        if has_faulted {
            kept.extend(launch.pointers.iter().filter_map(|&pointer| Some(device.memory.get(pointer)?.0)));
        }
        kept.into_iter().for_each(|start| self.download_whole(start));
    }
}
