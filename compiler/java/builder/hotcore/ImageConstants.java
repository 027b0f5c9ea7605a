package hotcore;

import jdk.vm.ci.meta.Constant;
import jdk.vm.ci.meta.ConstantReflectionProvider;
import jdk.vm.ci.meta.JavaConstant;
import jdk.vm.ci.meta.MemoryAccessProvider;
import jdk.vm.ci.meta.MethodHandleAccessProvider;
import jdk.vm.ci.meta.ResolvedJavaField;
import jdk.vm.ci.meta.ResolvedJavaType;
import org.graalvm.compiler.core.common.spi.ConstantFieldProvider;

/** What Graal may know of an {@link ImageObject}: its identity, its length and its final fields. */
final class ImageConstants implements ConstantReflectionProvider, ConstantFieldProvider {
    /** The parser folds static fields, since it knows which classes are initialised. */
    @Override
    public <T> T readConstantField(ResolvedJavaField field, ConstantFieldTool<T> tool) {
        JavaConstant value = !field.isStatic() ? tool.readValue() : null;
        return value == null ? null : tool.foldConstant(value);
    }

    /** Null unless the value is fixed. Dead code may ask for a field of an object that has none. */
    @Override
    public JavaConstant readFieldValue(ResolvedJavaField field, JavaConstant receiver) {
        ImageObject object = ImageObject.of(receiver);
        Class<?> holder = ((ImageField) field).holder;
        // Rust can set even the final fields of the program's classes.
        boolean isFixed = field.isFinal() && (Graal.isJdk(holder) || Graal.isOurs(holder) || Generated.is(holder));
        return isFixed && object != null && holder.isAssignableFrom(object.type) ? ((ImageField) field).read(object)
                : null;
    }

    @Override
    public Boolean constantEquals(Constant x, Constant y) {
        return x.equals(y);
    }

    @Override
    public Integer readArrayLength(JavaConstant constant) {
        ImageObject array = ImageObject.of(constant);
        return array == null || array.elementKind == null ? null : array.length();
    }

    @Override
    public JavaConstant forString(String value) {
        return Literals.string(value);
    }

    @Override
    public ResolvedJavaType asJavaType(Constant constant) {
        return constant instanceof ImageObject && ((ImageObject) constant).mirrored != null
                ? Graal.type(((ImageObject) constant).mirrored) : null;
    }

    @Override
    public JavaConstant asJavaClass(ResolvedJavaType type) {
        return Literals.mirror(Graal.mirror(type));
    }

    @Override
    public JavaConstant readArrayElement(JavaConstant array, int index) {
        return null;
    }

    @Override
    public JavaConstant boxPrimitive(JavaConstant source) {
        return null;
    }

    @Override
    public JavaConstant unboxPrimitive(JavaConstant source) {
        return null;
    }

    @Override
    public MethodHandleAccessProvider getMethodHandleAccess() {
        return null;
    }

    @Override
    public MemoryAccessProvider getMemoryAccessProvider() {
        return null;
    }

    /** An image's graphs name classes by their mirrors. */
    @Override
    public Constant asObjectHub(ResolvedJavaType type) {
        return asJavaClass(type);
    }
}
