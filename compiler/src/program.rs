//! What a build is asked for.

use crate::class_path::ClassPath;
use crate::sources::Source;

/// A Java program, as sources, classes or both. The [crate](crate) has an example.
#[derive(Clone, Debug, Default)]
pub struct Program {
    /// With none, the program is the first part of the class path, or the parts that have its entries.
    /// A jar's `Main-Class` stands for the entries if there are none.
    pub sources: Vec<Source>,
    /// Its libraries.
    pub class_path: ClassPath,
    /// What Rust can call, each as `CLASS` or `CLASS.METHOD`. With none, all its public static methods.
    pub entries: Vec<String>,
    /// Whether the messages name each library call outside the subset, and say why each class that is
    /// initialised at run time has to be.
    pub explains: bool,
    /// Whether to leave the SPARC code out. The build is quicker, and the image can only be interpreted.
    pub omits_machine_code: bool,
}
