//! Where a VM keeps things: field declarations, const tables, and a VM's own tables.
//!
//! HotSpot describes its C++ structures in exported tables. [`Tables`] holds them as text, a
//! [`Row`] a line. A list of [`declarations!`](crate::declarations) names the rows that some code
//! needs, and binds to either a VM's own tables at run time or a [`ConstTable`] at compile time.
//! After binding, each value is one typed accessor and no name is looked up again.
//!
//! ```
//! use hotcore::config::{Arch, ConstTable, Layout};
//!
//! const SPARC_11: ConstTable = ConstTable::of(Arch::Sparc, 11);
//! const FIELDS: u64 = SPARC_11.offset("InstanceKlass::_fields");
//! const LAYOUT: Layout = Layout::from_const(&SPARC_11);
//!
//! assert_eq!(LAYOUT.fields(), Ok(FIELDS));
//! assert!(LAYOUT.anchor_flags().is_ok() && LAYOUT.anchor_last_java_fp().is_err());
//! ```

mod arch;
mod bind;
mod const_table;
mod declaration;
pub(crate) mod escape;
mod exported;
pub(crate) mod flag_text;
mod layout;
mod libjvm;
mod macros;
mod row;
pub mod snapshot;
pub mod tables;
mod text_tables;

pub use arch::Arch;
pub use bind::Bound;
pub use const_table::{ConstTable, Mismatch};
pub use declaration::{BindError, Cause, Declaration, Get, Missing, Required, TypeName};
pub use exported::{ExportError, export_tables};
pub use layout::{Layout, Statics};
pub use libjvm::{Libjvm, loaded_libraries};
pub use row::{Row, RowKind};
pub use text_tables::{SyntaxError, Tables};
