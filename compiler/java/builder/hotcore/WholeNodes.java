package hotcore;

import java.util.ArrayList;
import java.util.List;
import jdk.vm.ci.meta.ResolvedJavaField;
import jdk.vm.ci.meta.ResolvedJavaType;
import org.graalvm.compiler.core.common.type.IntegerStamp;
import org.graalvm.compiler.graph.NodeClass;
import org.graalvm.compiler.graph.spi.CanonicalizerTool;
import org.graalvm.compiler.graph.spi.SimplifierTool;
import org.graalvm.compiler.nodeinfo.NodeInfo;
import org.graalvm.compiler.nodes.NodeView;
import org.graalvm.compiler.nodes.ValueNode;
import org.graalvm.compiler.nodes.calc.MulNode;
import org.graalvm.compiler.nodes.calc.SignedDivNode;
import org.graalvm.compiler.nodes.calc.SignedRemNode;
import org.graalvm.compiler.nodes.extended.GuardingNode;
import org.graalvm.compiler.nodes.java.NewArrayNode;
import org.graalvm.compiler.nodes.java.NewInstanceNode;
import org.graalvm.compiler.nodes.spi.VirtualizerTool;
import org.graalvm.compiler.nodes.virtual.VirtualArrayNode;
import org.graalvm.compiler.nodes.virtual.VirtualInstanceNode;

/**
 * Nodes that Graal must not take apart. It would trade a multiplication or division for several
 * cheaper nodes, which an interpreter runs more slowly, and an unused array for a deoptimisation.
 * An allocation stays until {@link EscapeAnalysis} allows its removal. Each is exported as its superclass.
 */
final class WholeNodes {
    private WholeNodes() {}

    /** Whether Graal's rewriting of a division gives at most one node. */
    private static boolean shrinks(ValueNode x, ValueNode y) {
        return y.isConstant() && y.asJavaConstant().asLong() > 0
                && (x.isConstant() || ((IntegerStamp) x.stamp(NodeView.DEFAULT)).isPositive());
    }

    @NodeInfo
    static final class Mul extends MulNode {
        public static final NodeClass<Mul> TYPE = NodeClass.create(Mul.class);

        Mul(ValueNode x, ValueNode y) {
            super(TYPE, x, y);
        }

        @Override
        public ValueNode canonical(CanonicalizerTool tool, ValueNode forX, ValueNode forY) {
            if (forX.isConstant()) {
                return forY.isConstant() ? super.canonical(tool, forX, forY) : new Mul(forY, forX);
            }
            boolean isShift = forY.isConstant() && Long.bitCount(forY.asJavaConstant().asLong()) <= 1;
            return isShift ? super.canonical(tool, forX, forY) : this;
        }
    }

    @NodeInfo
    static final class SignedDiv extends SignedDivNode {
        public static final NodeClass<SignedDiv> TYPE = NodeClass.create(SignedDiv.class);

        SignedDiv(ValueNode x, ValueNode y, GuardingNode zeroCheck) {
            super(TYPE, x, y, zeroCheck);
        }

        @Override
        public ValueNode canonical(CanonicalizerTool tool, ValueNode forX, ValueNode forY) {
            return shrinks(forX, forY) ? super.canonical(tool, forX, forY) : this;
        }
    }

    @NodeInfo
    static final class SignedRem extends SignedRemNode {
        public static final NodeClass<SignedRem> TYPE = NodeClass.create(SignedRem.class);

        SignedRem(ValueNode x, ValueNode y, GuardingNode zeroCheck) {
            super(TYPE, x, y, zeroCheck);
        }

        @Override
        public ValueNode canonical(CanonicalizerTool tool, ValueNode forX, ValueNode forY) {
            return shrinks(forX, forY) ? super.canonical(tool, forX, forY) : this;
        }
    }

    interface Allocation {
        /** Whether the object's contents could be values of the graph instead. */
        boolean fitsRegisters();

        void allowRemoval();
    }

    @NodeInfo
    static final class NewInstance extends NewInstanceNode implements Allocation {
        public static final NodeClass<NewInstance> TYPE = NodeClass.create(NewInstance.class);

        private boolean isRemovable;

        NewInstance(ResolvedJavaType type) {
            super(TYPE, type, true, null);
        }

        @Override
        public boolean fitsRegisters() {
            return true;
        }

        @Override
        public void allowRemoval() {
            isRemovable = true;
        }

        @Override
        public void virtualize(VirtualizerTool tool) {
            if (isRemovable) {
                super.virtualize(tool);
            }
        }

        @Override
        protected VirtualInstanceNode createVirtualInstanceNode(boolean hasIdentity) {
            List<ResolvedJavaField> fields = new ArrayList<>();
            for (Class<?> type = Graal.mirror(instanceClass()); type != null; type = type.getSuperclass()) {
                ImageField.declaredBy(type).stream().filter(field -> !field.isStatic()).forEach(fields::add);
            }
            VirtualInstanceNode object =
                    new VirtualInstanceNode(instanceClass(), fields.toArray(ResolvedJavaField[]::new), hasIdentity);
            object.setNodeSourcePosition(getNodeSourcePosition());
            return object;
        }
    }

    @NodeInfo
    static final class NewArray extends NewArrayNode implements Allocation {
        public static final NodeClass<NewArray> TYPE = NodeClass.create(NewArray.class);
        private static final int MOST_REGISTERS = 8;

        private boolean isRemovable;

        NewArray(ResolvedJavaType element, ValueNode length) {
            super(TYPE, element, length, true, null);
        }

        @Override
        public void simplify(SimplifierTool tool) {
            // Even an unused array may be too long, or of negative length.
        }

        /** Graal would drop the check of a store into an array of an interface. */
        @Override
        public boolean fitsRegisters() {
            return length().isConstant() && length().asJavaConstant().asInt() <= MOST_REGISTERS
                    && !elementType().isInterface();
        }

        @Override
        public void allowRemoval() {
            isRemovable = true;
        }

        @Override
        public void virtualize(VirtualizerTool tool) {
            if (isRemovable) {
                super.virtualize(tool);
            }
        }

        @Override
        protected VirtualArrayNode createVirtualArrayNode(int length) {
            VirtualArrayNode array = super.createVirtualArrayNode(length);
            array.setNodeSourcePosition(getNodeSourcePosition());
            return array;
        }
    }
}
