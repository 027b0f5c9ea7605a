package hotcore;

/** The build copies this class for each enum. */
final class EnumValues extends EnumSource {
    /** Calls the enum's method of this name. */
    private static native Object[] values();

    @Override
    Object[] constants() {
        return values();
    }
}
