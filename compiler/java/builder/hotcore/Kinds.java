package hotcore;

import java.util.List;
import jdk.vm.ci.meta.JavaConstant;
import jdk.vm.ci.meta.JavaKind;
import jdk.vm.ci.meta.ResolvedJavaMethod;
import org.graalvm.compiler.core.common.type.AbstractPointerStamp;
import org.graalvm.compiler.core.common.type.PrimitiveStamp;
import org.graalvm.compiler.nodes.CallTargetNode;
import org.graalvm.compiler.nodes.ConstantNode;
import org.graalvm.compiler.nodes.LogicNode;
import org.graalvm.compiler.nodes.NodeView;
import org.graalvm.compiler.nodes.ValueNode;

/** How an image writes kinds, types and numbers. */
final class Kinds {
    private static final List<JavaKind> SLOT_KINDS =
            List.of(JavaKind.Void, JavaKind.Object, JavaKind.Long, JavaKind.Int, JavaKind.Double, JavaKind.Float);
    static final byte OBJECT = of(JavaKind.Object);

    private Kinds() {}

    /** The ordinal of a {@code FrameSlotKind}. */
    static byte of(JavaKind kind) {
        return (byte) SLOT_KINDS.indexOf(kind.getStackKind());
    }

    static byte of(ValueNode node) {
        if (node instanceof LogicNode || node instanceof CallTargetNode) {
            return of(JavaKind.Void);
        }
        return node.stamp(NodeView.DEFAULT) instanceof AbstractPointerStamp ? OBJECT : of(node.getStackKind());
    }

    /** The kinds of a method's parameters, with any receiver first. */
    static byte[] parameters(ResolvedJavaMethod method) {
        JavaKind[] parameters = method.getSignature().toParameterKinds(!method.isStatic());
        byte[] kinds = new byte[parameters.length];
        for (int at = 0; at < kinds.length; at++) {
            kinds[at] = of(parameters[at]);
        }
        return kinds;
    }

    /** A constant's bits: an integer of any width sign-extended, a float's raw, and 0 for an object. */
    static long bits(ConstantNode node) {
        JavaConstant constant = node.asJavaConstant();
        if (of(node) == OBJECT) {
            return 0;
        }
        switch (constant.getJavaKind()) {
            case Float:
                return Integer.toUnsignedLong(Float.floatToRawIntBits(constant.asFloat()));
            case Double:
                return Double.doubleToRawLongBits(constant.asDouble());
            default:
                int unused = Long.SIZE - PrimitiveStamp.getBits(node.stamp(NodeView.DEFAULT));
                return constant.asLong() << unused >> unused;
        }
    }
}
