package hotcore;

import java.util.Arrays;
import java.util.Set;
import jdk.vm.ci.meta.DeoptimizationAction;
import jdk.vm.ci.meta.JavaKind;
import jdk.vm.ci.meta.ResolvedJavaMethod;
import jdk.vm.ci.meta.ResolvedJavaType;
import org.graalvm.compiler.bytecode.BytecodeStream;
import org.graalvm.compiler.bytecode.Bytecodes;
import org.graalvm.compiler.java.BciBlockMapping.BciBlock;
import org.graalvm.compiler.java.BytecodeParser;
import org.graalvm.compiler.java.FrameStateBuilder;
import org.graalvm.compiler.java.GraphBuilderPhase;
import org.graalvm.compiler.nodes.CallTargetNode.InvokeKind;
import org.graalvm.compiler.nodes.FixedWithNextNode;
import org.graalvm.compiler.nodes.StructuredGraph;
import org.graalvm.compiler.nodes.ValueNode;
import org.graalvm.compiler.nodes.extended.GuardingNode;
import org.graalvm.compiler.nodes.graphbuilderconf.InlineInvokePlugin.InlineInfo;
import org.graalvm.compiler.nodes.java.NewArrayNode;
import org.graalvm.compiler.nodes.java.NewInstanceNode;

/**
 * Graal's bytecode parser, for a machine that cannot deoptimise.
 *
 * <p>Where a handler covers an instruction, its checks are explicit and its allocation is a call.
 * That goes for the handlers of the methods into which it is inlined too.
 */
abstract class CheckingParser extends BytecodeParser {
    private static final ResolvedJavaMethod STORE = Graal.method(Instructions.class, "store");
    /** Instructions that can throw, though Graal gives them no edge to a handler. */
    private static final Set<Integer> EDGELESS = Set.of(Bytecodes.NEW, Bytecodes.NEWARRAY, Bytecodes.ANEWARRAY,
            Bytecodes.MULTIANEWARRAY, Bytecodes.MONITORENTER);

    /** The code to parse, while the method's own array is disguised. */
    private byte[] undisguised;
    private boolean mustCheckNull;

    CheckingParser(GraphBuilderPhase.Instance phase, StructuredGraph graph, BytecodeParser parent,
            ResolvedJavaMethod method, int entry) {
        super(phase, graph, parent, method, entry, null);
    }

    /** Whether a handler in this graph covers the current instruction. */
    boolean isCovered() {
        return hasOwnHandler() || getParent() != null && ((CheckingParser) getParent()).isCovered();
    }

    /** Whether the current instruction is in a loop of this graph. */
    boolean isInLoop() {
        return currentBlock != null && currentBlock.getLoops() != 0
                || getParent() != null && ((CheckingParser) getParent()).isInLoop();
    }

    /** Whether the current block ends by throwing. */
    boolean isAboutToThrow() {
        return currentBlock != null && stream.readUByte(currentBlock.getEndBci()) == Bytecodes.ATHROW;
    }

    private boolean hasOwnHandler() {
        return currentBlock != null && stream.nextBCI() > currentBlock.getEndBci()
                && currentBlock.exceptionDispatchBlock() != null;
    }

    /** While Graal finds the blocks, an edgeless instruction looks like one that has an edge. */
    @Override
    protected void build(FixedWithNextNode start, FrameStateBuilder state) {
        byte[] bytes = code.getCode();
        undisguised = ArrayLiterals.of(method).code;
        System.arraycopy(undisguised, 0, bytes, 0, bytes.length);
        for (BytecodeStream at = new BytecodeStream(undisguised); at.currentBC() != Bytecodes.END; at.next()) {
            if (EDGELESS.contains(at.currentBC()) || isEdgelessFailure(at)) {
                Arrays.fill(bytes, at.currentBCI(), at.nextBCI(), (byte) Bytecodes.NOP);
                bytes[at.nextBCI() - 1] = (byte) Bytecodes.ARRAYLENGTH;
            }
        }
        super.build(start, state);
    }

    private boolean isEdgelessFailure(BytecodeStream at) {
        int opcode = at.currentBC();
        return (opcode == Bytecodes.INSTANCEOF || opcode == Bytecodes.LDC || opcode == Bytecodes.LDC_W)
                && Linker.of(method).at(at.currentBCI()) instanceof Link.Failure;
    }

    @Override
    protected void processBlock(BciBlock block) {
        if (undisguised != null) {
            System.arraycopy(undisguised, 0, code.getCode(), 0, undisguised.length);
            undisguised = null;
        }
        super.processBlock(block);
    }

    @Override
    protected void createHandleExceptionTarget(FixedWithNextNode dispatch, int bci, FrameStateBuilder state) {
        super.createHandleExceptionTarget(dispatch, hasOwnHandler() ? currentBlock.getEndBci() : bci, state);
    }

    @Override
    protected ExceptionEdgeAction getActionForInvokeExceptionEdge(InlineInfo inlining) {
        return isCovered() ? ExceptionEdgeAction.INCLUDE_AND_HANDLE : ExceptionEdgeAction.OMIT;
    }

    @Override
    protected boolean needsExplicitException() {
        return mustCheckNull || isCovered();
    }

    @Override
    protected boolean needsExplicitClassCastException(ValueNode object) {
        return true;
    }

    @Override
    protected boolean needsExplicitStoreCheckException(ValueNode array, ValueNode value) {
        return false;
    }

    @Override
    protected void emitCheckForInvokeSuperSpecial(ValueNode[] arguments) {
        // javac has proved the receiver's type.
    }

    @Override
    public ValueNode nullCheckedValue(ValueNode value, DeoptimizationAction action) {
        mustCheckNull = true;
        ValueNode checked = maybeEmitExplicitNullCheck(value);
        mustCheckNull = false;
        return checked;
    }

    @Override
    protected void genThrow() {
        frameState.push(JavaKind.Object, nullCheckedValue(frameState.pop(JavaKind.Object)));
        super.genThrow();
    }

    @Override
    protected void genMonitorEnter(ValueNode object, int bci) {
        nullCheckedValue(object);
    }

    @Override
    protected void genMonitorExit(ValueNode object, ValueNode result, int bci) {
        // There is one thread.
    }

    @Override
    protected void genStoreIndexed(ValueNode array, ValueNode index, GuardingNode boundsCheck,
            GuardingNode storeCheck, JavaKind kind, ValueNode value) {
        if (kind == JavaKind.Object && isCovered() && !new ArrayStore(array, value).isSafe) {
            appendInvoke(InvokeKind.Static, STORE, new ValueNode[] {array, index, value});
        } else {
            super.genStoreIndexed(array, index, boundsCheck, storeCheck, kind, value);
        }
    }

    @Override
    protected NewInstanceNode createNewInstance(ResolvedJavaType type, boolean zeroed) {
        return new WholeNodes.NewInstance(type);
    }

    @Override
    protected NewArrayNode createNewArray(ResolvedJavaType element, ValueNode length, boolean zeroed) {
        return new WholeNodes.NewArray(element, length);
    }

    @Override
    protected ValueNode genIntegerMul(ValueNode x, ValueNode y) {
        return new WholeNodes.Mul(x, y);
    }

    @Override
    protected ValueNode genIntegerDiv(ValueNode x, ValueNode y, GuardingNode zeroCheck) {
        return new WholeNodes.SignedDiv(x, y, zeroCheck);
    }

    @Override
    protected ValueNode genIntegerRem(ValueNode x, ValueNode y, GuardingNode zeroCheck) {
        return new WholeNodes.SignedRem(x, y, zeroCheck);
    }
}
