//! The questions about a JVM's object graph.

use std::fmt::Write;

use hotcore::memory::Address;
use hotcore::monitor::{Answer, Format, Monitor};

use crate::error::{Error, Result};
use crate::graph::{self, Graph, Paths, Referrers, Report, Retained, Retention, TopHolders};
use crate::histogram::ClassHistogram;
use crate::jvm::Jvm;
use crate::view::View;

/// A question about what keeps objects alive, for [`Jvm::explain`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GraphQuestion {
    /// [`Jvm::paths`] to the object here.
    Path(Address),
    /// What the object here has [`Jvm::retained`].
    Retained(Address),
    /// This many of [`Jvm::top_holders`].
    TopHolders(usize),
    /// The [`Jvm::live_histogram`].
    LiveHistogram,
}

/// The first of these calls traces the heap, and later ones use that trace.
impl Jvm {
    /// Chains of references from roots to the object at `at`, through different static fields,
    /// threads and frames.
    ///
    /// ```
    /// # let jvm = hotcore_host::open("../tests/vms/sparcv9-jdk8-threads/snapshot.xz")?;
    /// # let vm = jvm.vm();
    /// # let class = vm.find_klass("Stuck")?.expect("loaded").mirror()?.address();
    /// # let field = vm.find_klass("Stuck")?.expect("loaded").field("CACHE")?.expect("declared");
    /// # let cache = vm.reference(class + field.offset())?;
    /// use hotcore_host::Via;
    ///
    /// let chain = &jvm.paths(cache)?.chains[0];
    /// assert_eq!(chain.steps.last().expect("a step").via, Via::Static("Stuck.CACHE".into()));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn paths(&self, at: Address) -> Result<Paths> {
        self.with_graph(|view, graph| {
            let find = || Referrers::of(view, graph, self.observer());
            graph::paths(view, graph, at, || self.traces.referrers.get_or_init(find))
        })
    }

    /// The objects that the one at `at` alone keeps alive, itself included.
    ///
    /// ```
    /// # let jvm = hotcore_host::open("../tests/vms/sparcv9-jdk8-threads/snapshot.xz")?;
    /// # let leak = jvm.top_holders(1)?.holders[0].object.address;
    /// let retained = jvm.retained(leak)?;
    /// assert_eq!(retained.object.class, "Stuck$StaticLeak");
    /// println!("{} objects, {} bytes", retained.size.objects, retained.size.bytes);
    /// # Ok::<(), hotcore_host::Error>(())
    /// ```
    pub fn retained(&self, at: Address) -> Result<Retained> {
        self.with_graph(|view, graph| {
            graph::retained(view, graph, at, || self.retention(view, graph))
        })
    }

    /// Up to `count` objects in which the most memory gathers, and a chain to each.
    ///
    /// ```
    /// # let jvm = hotcore_host::open("../tests/vms/sparcv9-jdk8-threads/snapshot.xz")?;
    /// let top = jvm.top_holders(10)?;
    /// assert_eq!(top.holders[0].object.class, "Stuck$StaticLeak");
    /// assert!(top.holders[0].size.bytes < top.reachable.bytes);
    /// # Ok::<(), hotcore_host::Error>(())
    /// ```
    pub fn top_holders(&self, count: usize) -> Result<TopHolders> {
        self.with_graph(|view, graph| {
            Ok(graph::top_holders(view, graph, self.retention(view, graph), count))
        })
    }

    /// Counts by class the objects that a full collection would leave: those that roots lead to,
    /// through soft references and finalizers too. If it [lacks](ClassHistogram::lacks) something,
    /// more may be alive.
    ///
    /// ```
    /// # let jvm = hotcore_host::open("../tests/vms/sparcv9-jdk8-threads/snapshot.xz")?;
    /// let ghost = jvm.vm().find_klass("Stuck$Ghost")?.expect("loaded").address();
    /// assert!(jvm.histogram()?.classes.iter().any(|it| it.klass() == ghost));
    /// assert!(!jvm.live_histogram()?.classes.iter().any(|it| it.klass() == ghost));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn live_histogram(&self) -> Result<ClassHistogram> {
        self.with_graph(|view, graph| graph::live_histogram(view, graph, self.observer()))
    }

    /// Prints what `hotcore path`, `retained` or `histo --live` does. The result goes to `out`, and what makes
    /// it partial to `notes`.
    ///
    /// ```
    /// # let jvm = hotcore_host::open("../tests/vms/sparcv9-jdk8-threads/snapshot.xz")?;
    /// use hotcore_host::{GraphQuestion, hotcore::monitor::Format};
    ///
    /// let (mut out, mut notes) = (String::new(), String::new());
    /// jvm.explain(GraphQuestion::TopHolders(1), Format::Text, &mut out, &mut notes)?;
    /// assert!(out.contains("static Stuck.CACHE"));
    /// # Ok::<(), hotcore_host::Error>(())
    /// ```
    pub fn explain(
        &self,
        question: GraphQuestion,
        format: Format,
        out: &mut dyn Write,
        notes: &mut dyn Write,
    ) -> Result<Answer> {
        let printed = match question {
            GraphQuestion::LiveHistogram => {
                let ClassHistogram { classes, skipped, lacks } = self.live_histogram()?;
                let lacks = Vec::from_iter(lacks.iter().map(String::as_str));
                return self.read(|view| {
                    let monitor = Monitor::attached(&view.attached, &view.memory, &mut []);
                    Ok(monitor.report_classes_as(&classes, skipped, &lacks, format, out, notes)?)
                });
            }
            GraphQuestion::Path(at) => self.paths(at)?.print(format, out, notes),
            GraphQuestion::Retained(at) => self.retained(at)?.print(format, out, notes),
            GraphQuestion::TopHolders(count) => self.top_holders(count)?.print(format, out, notes),
        };
        printed.map_err(|_| Error(anyhow::anyhow!("the output cannot be written")))
    }

    fn with_graph<T>(
        &self,
        work: impl FnOnce(&View<'_>, &Graph) -> anyhow::Result<T>,
    ) -> Result<T> {
        self.read(|view| match self.traces.graph.get() {
            Some(graph) => work(view, graph),
            None => {
                let graph = Graph::of(view, self.observer())?;
                work(view, self.traces.graph.get_or_init(|| graph))
            }
        })
    }

    fn retention(&self, view: &View<'_>, graph: &Graph) -> &Retention {
        self.traces.retention.get_or_init(|| Retention::of(view, graph, self.observer()))
    }
}
