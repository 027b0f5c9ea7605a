package hotcore;

/** The separators in the names of files, which code reads even if it opens none. */
final class SeparatorSubstitutions {
    private static final String FILE = "java.io.File";

    @Substitute(FILE) static final char separatorChar = '/';
    @Substitute(FILE) static final String separator = "/";
    @Substitute(FILE) static final char pathSeparatorChar = ':';
    @Substitute(FILE) static final String pathSeparator = ":";

    private SeparatorSubstitutions() {}
}
