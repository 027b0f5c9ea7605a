package hotcore;

import java.nio.ByteBuffer;
import jdk.vm.ci.meta.JavaConstant;
import jdk.vm.ci.meta.JavaKind;

/**
 * An object of the image's heap. No object of the build's own JVM is ever one.
 *
 * <p>A primitive is held as a long: an integer extended by its type, and a float or double as raw bits.
 */
final class ImageObject implements JavaConstant {
    /** Null for the holder of a static field's value. */
    final Class<?> type;
    /** Null unless this is an array. */
    final JavaKind elementKind;
    /** The elements of a primitive array, big-endian. */
    final ByteBuffer elements;
    /** The fields of an instance, or the elements of an array of references. */
    final ImageObject[] references;
    /** The class whose initialiser made it, or null if none did. */
    final Class<?> maker;

    /** The class that this is the {@code Class} of, or null. */
    Class<?> mirrored;
    /** The identity hash, or 0 while nothing has asked for it. */
    int hash;
    /** Whether it is an array that never changes. See {@link Isolation}. */
    boolean isFrozen;
    /** Whether it is part of one of the JDK's tables or caches, whose changes no program can see. */
    boolean isSettled;

    private final long[] fields;

    private ImageObject(Class<?> type, JavaKind elementKind, int length, Class<?> maker) {
        this.type = type;
        this.elementKind = elementKind;
        this.maker = maker;
        boolean isPrimitiveArray = elementKind != null && elementKind.isPrimitive();
        elements = isPrimitiveArray ? ByteBuffer.allocate(length * elementKind.getByteCount()) : null;
        references = isPrimitiveArray ? null : new ImageObject[length];
        fields = elementKind == null ? new long[length] : null;
    }

    static ImageObject instance(Class<?> type, Class<?> maker) {
        return new ImageObject(type, null, ImageField.countOf(type), maker);
    }

    static ImageObject array(Class<?> type, int length, Class<?> maker) {
        return new ImageObject(type, JavaKind.fromJavaClass(type.getComponentType()), length, maker);
    }

    static ImageObject cell(Class<?> holder) {
        return new ImageObject(null, null, 1, holder);
    }

    /** Null for Java's null, and for a primitive. */
    static ImageObject of(JavaConstant constant) {
        return constant instanceof ImageObject ? (ImageObject) constant : null;
    }

    /** The number of elements, or of fields. */
    int length() {
        return elements == null ? references.length : elements.capacity() / elementKind.getByteCount();
    }

    long bits(int index) {
        if (elements == null) {
            return fields[index];
        }
        switch (elementKind) {
            case Boolean: case Byte: return elements.get(index);
            case Char: return elements.getChar(index * Character.BYTES);
            case Short: return elements.getShort(index * Short.BYTES);
            case Int: case Float: return elements.getInt(index * Integer.BYTES);
            default: return elements.getLong(index * Long.BYTES);
        }
    }

    void setBits(int index, long bits) {
        if (elements == null) {
            fields[index] = bits;
            return;
        }
        switch (elementKind.getByteCount()) {
            case Byte.BYTES: elements.put(index, (byte) bits); break;
            case Short.BYTES: elements.putShort(index * Short.BYTES, (short) bits); break;
            case Integer.BYTES: elements.putInt(index * Integer.BYTES, (int) bits); break;
            default: elements.putLong(index * Long.BYTES, bits); break;
        }
    }

    JavaConstant get(int index, JavaKind kind) {
        switch (kind) {
            case Object: return references[index] == null ? NULL_POINTER : references[index];
            case Float: return JavaConstant.forFloat(Float.intBitsToFloat((int) bits(index)));
            case Double: return JavaConstant.forDouble(Double.longBitsToDouble(bits(index)));
            default: return JavaConstant.forIntegerKind(kind.getStackKind(), bits(index));
        }
    }

    void set(int index, JavaConstant value) {
        if (value.getJavaKind().isObject()) {
            references[index] = of(value);
        } else {
            setBits(index, bitsOf(value));
        }
    }

    /** 0 for a reference. */
    static long bitsOf(JavaConstant value) {
        switch (value.getJavaKind()) {
            case Object: return 0;
            case Boolean: return value.asBoolean() ? 1 : 0;
            case Float: return Float.floatToRawIntBits(value.asFloat());
            case Double: return Double.doubleToRawLongBits(value.asDouble());
            default: return value.asLong();
        }
    }

    @Override
    public JavaKind getJavaKind() {
        return JavaKind.Object;
    }

    @Override
    public boolean isNull() {
        return false;
    }

    @Override
    public boolean isDefaultForKind() {
        return false;
    }

    @Override
    public String toValueString() {
        return "a " + type;
    }

    @Override
    public Object asBoxedPrimitive() {
        throw new IllegalArgumentException("an object is no primitive");
    }

    @Override
    public int asInt() {
        return (int) asBoxedPrimitive();
    }

    @Override
    public boolean asBoolean() {
        return (boolean) asBoxedPrimitive();
    }

    @Override
    public long asLong() {
        return (long) asBoxedPrimitive();
    }

    @Override
    public float asFloat() {
        return (float) asBoxedPrimitive();
    }

    @Override
    public double asDouble() {
        return (double) asBoxedPrimitive();
    }
}
