package hotcore;

import java.util.Set;
import java.util.TreeSet;

/**
 * What the program and its libraries name, in the code that the build has met so far. Only the build's JVM has
 * this. It decides which of the JDK's large optional parts and tables an image gets.
 */
final class Mentions {
    /** The string constants. */
    static final Set<String> TEXTS = new TreeSet<>();
    /** The JDK's methods and fields, such as {@code java.util.Locale.FRANCE}. */
    static final Set<String> MEMBERS = new TreeSet<>();

    private Mentions() {}
}
