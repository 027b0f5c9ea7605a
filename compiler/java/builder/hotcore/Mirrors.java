package hotcore;

import java.lang.reflect.ParameterizedType;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jdk.vm.ci.meta.JavaConstant;

/** Works out the {@link ClassFacts} of a class. */
final class Mirrors {
    private static final Map<List<Object>, JavaConstant> KNOWN = new HashMap<>();

    private Mirrors() {}

    static JavaConstant fact(Class<?> type, String name) {
        return KNOWN.computeIfAbsent(List.of(type, name), key -> {
            try {
                return HostObjects.constant(find(type, name));
            } catch (LinkageError | TypeNotPresentException missing) {
                // A class that it names is not on the class path.
                return name.equals("simpleName") ? Literals.string(lastPart(type))
                        : JavaConstant.defaultForKind(ImageField.named(Class.class, name).kind);
            }
        });
    }

    private static Object find(Class<?> type, String name) {
        boolean isRenamed = !Generated.nameOf(type).equals(type.getName());
        switch (name) {
            case "binaryName": return Generated.nameOf(type);
            case "simpleName": return isRenamed && !type.isArray() ? lastPart(type) : simpleName(type);
            case "canonicalName": return isRenamed ? null : type.getCanonicalName();
            case "modifiers": return type.getModifiers();
            case "isPrimitive": return type.isPrimitive();
            case "isAnonymous": return type.isAnonymousClass();
            case "isLocal": return type.isLocalClass();
            case "superclass": return type.getSuperclass();
            case "element": return type.getComponentType();
            case "interfaces": return type.getInterfaces();
            case "declaringClass": return type.getDeclaringClass();
            case "enclosingClass": return type.getEnclosingClass();
            case "isSelfComparable": return isSelfComparable(type);
            case "enumSource": return type.isEnum() ? enumSource(type) : null;
            default: throw new IllegalStateException("no fact is called " + name);
        }
    }

    private static String simpleName(Class<?> type) {
        return type.isArray() ? find(type.getComponentType(), "simpleName") + "[]" : type.getSimpleName();
    }

    private static String lastPart(Class<?> type) {
        String name = Generated.nameOf(type);
        return name.substring(name.lastIndexOf('.') + 1);
    }

    private static boolean isSelfComparable(Class<?> type) {
        return Arrays.asList(type.getInterfaces()).contains(Comparable.class)
                && Arrays.stream(type.getGenericInterfaces()).anyMatch(parent -> parent instanceof ParameterizedType
                        && ((ParameterizedType) parent).getRawType() == Comparable.class
                        && ((ParameterizedType) parent).getActualTypeArguments()[0] == type);
    }

    private static ImageObject enumSource(Class<?> type) {
        Link values = Link.Call.direct(Hierarchy.staticMethod(type, "values", "()[" + Hierarchy.descriptor(type)));
        return ImageObject.instance(Generated.copy(EnumValues.class, type, values), null);
    }
}
