package hotcore;

import jdk.vm.ci.meta.JavaKind;
import org.graalvm.compiler.debug.GraalError;
import org.graalvm.compiler.graph.Node;
import org.graalvm.compiler.nodes.ValueNode;
import org.graalvm.compiler.nodes.memory.address.AddressNode;
import org.graalvm.compiler.nodes.spi.LoweringProvider;
import org.graalvm.compiler.nodes.spi.LoweringTool;

/** Stands in for the host's back end. An image's graphs are never lowered. */
final class NoLowering implements LoweringProvider {
    /**
     * Offers no narrow comparisons. To make one, Graal drops the extensions of both sides even if
     * they differ, and so finds {@code (char) x == (short) x} always true.
     */
    @Override
    public Integer smallestCompareWidth() {
        return null;
    }

    @Override
    public void lower(Node node, LoweringTool tool) {
        throw GraalError.shouldNotReachHere();
    }

    @Override
    public ValueNode reconstructArrayIndex(JavaKind element, AddressNode address) {
        throw GraalError.shouldNotReachHere();
    }

    @Override
    public int arrayBaseOffset(JavaKind element) {
        throw GraalError.shouldNotReachHere();
    }

    @Override
    public int arrayScalingFactor(JavaKind element) {
        throw GraalError.shouldNotReachHere();
    }
}
