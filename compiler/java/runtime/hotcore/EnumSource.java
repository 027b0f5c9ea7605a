package hotcore;

/** The way from an enum's {@code Class} to its constants. */
abstract class EnumSource {
    abstract Object[] constants();
}
