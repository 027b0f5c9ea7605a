package hotcore;

import java.util.Collection;
import jdk.vm.ci.meta.JavaType;
import jdk.vm.ci.meta.ResolvedJavaType;
import org.graalvm.compiler.core.common.type.TypeReference;
import org.graalvm.compiler.nodes.ParameterNode;
import org.graalvm.compiler.nodes.ValueNode;
import org.graalvm.compiler.nodes.java.LoadFieldNode;
import org.graalvm.compiler.nodes.java.LoadIndexedNode;
import org.graalvm.compiler.nodes.type.StampTool;
import org.graalvm.compiler.nodes.util.GraphUtil;

/**
 * What Graal knows of a store into an array of references, and so which arrays could refuse the value.
 *
 * <p>The JVM does not verify that a value declared as an interface implements it. Graal's stamps leave such
 * types out, and only stamps are trusted here.
 */
final class ArrayStore {
    /** Whether the value fits, whatever classes of arrays the program has. */
    final boolean isSafe;

    private final Class<?> arrayType;
    private final Class<?> valueType;
    /** The class that the array probably has. */
    private final Class<?> declaredType;

    /** The graph must still have its pi nodes. */
    ArrayStore(ValueNode array, ValueNode value) {
        TypeReference known = StampTool.typeReferenceOrNull(array);
        boolean isKnown = known != null && known.getType().isArray();
        arrayType = isKnown ? Graal.mirror(known.getType()) : Object[].class;
        valueType = classOr(StampTool.typeOrNull(value), Object.class);
        Class<?> declared = classOr(declaredType(GraphUtil.unproxify(array)), arrayType);
        declaredType = arrayType.isAssignableFrom(declared) ? declared : arrayType;
        isSafe = StampTool.isPointerAlwaysNull(value) || isElementOf(array, GraphUtil.unproxify(value))
                || isKnown && (known.isExact() || Hierarchy.isLeaf(arrayType.getComponentType())) && fits(arrayType);
    }

    /** Whether none of a program's classes of arrays can refuse the value. */
    boolean alwaysFits(Collection<Class<?>> arrays) {
        return isSafe || arrays.stream().filter(arrayType::isAssignableFrom).allMatch(this::fits);
    }

    /** The likeliest of those classes if it takes the value, or else null. */
    Class<?> likelyFit(Collection<Class<?>> arrays) {
        return arrays.contains(declaredType) && fits(declaredType) ? declaredType : null;
    }

    private boolean fits(Class<?> array) {
        return array.getComponentType().isAssignableFrom(valueType);
    }

    private static boolean isElementOf(ValueNode array, ValueNode value) {
        return value instanceof LoadIndexedNode
                && GraphUtil.unproxify(((LoadIndexedNode) value).array()) == GraphUtil.unproxify(array);
    }

    private static JavaType declaredType(ValueNode array) {
        if (array instanceof ParameterNode) {
            return array.graph().method().toParameterTypes()[((ParameterNode) array).index()];
        }
        return array instanceof LoadFieldNode ? ((LoadFieldNode) array).field().getType() : null;
    }

    private static Class<?> classOr(JavaType type, Class<?> otherwise) {
        return type instanceof ResolvedJavaType ? Graal.mirror((ResolvedJavaType) type) : otherwise;
    }
}
