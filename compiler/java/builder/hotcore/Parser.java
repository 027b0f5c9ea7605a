package hotcore;

import java.io.PrintStream;
import java.io.PrintWriter;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.Set;
import jdk.vm.ci.meta.DeoptimizationAction;
import jdk.vm.ci.meta.DeoptimizationReason;
import jdk.vm.ci.meta.JavaField;
import jdk.vm.ci.meta.JavaKind;
import jdk.vm.ci.meta.ResolvedJavaField;
import jdk.vm.ci.meta.ResolvedJavaMethod;
import jdk.vm.ci.meta.ResolvedJavaType;
import org.graalvm.compiler.bytecode.BytecodeStream;
import org.graalvm.compiler.bytecode.Bytecodes;
import org.graalvm.compiler.core.common.type.Stamp;
import org.graalvm.compiler.core.common.type.StampFactory;
import org.graalvm.compiler.core.common.type.TypeReference;
import org.graalvm.compiler.debug.DebugContext;
import org.graalvm.compiler.graph.NodeSourcePosition;
import org.graalvm.compiler.java.BciBlockMapping.BciBlock;
import org.graalvm.compiler.java.BytecodeParser;
import org.graalvm.compiler.java.FrameStateBuilder;
import org.graalvm.compiler.java.GraphBuilderPhase;
import org.graalvm.compiler.nodes.CallTargetNode.InvokeKind;
import org.graalvm.compiler.nodes.ConstantNode;
import org.graalvm.compiler.nodes.DeoptimizeNode;
import org.graalvm.compiler.nodes.FixedWithNextNode;
import org.graalvm.compiler.nodes.Invoke;
import org.graalvm.compiler.nodes.PiNode;
import org.graalvm.compiler.nodes.StructuredGraph;
import org.graalvm.compiler.nodes.StructuredGraph.AllowAssumptions;
import org.graalvm.compiler.nodes.ValueNode;
import org.graalvm.compiler.nodes.extended.GuardingNode;
import org.graalvm.compiler.nodes.graphbuilderconf.GraphBuilderConfiguration;
import org.graalvm.compiler.nodes.graphbuilderconf.GraphBuilderConfiguration.Plugins;
import org.graalvm.compiler.nodes.graphbuilderconf.GraphBuilderContext;
import org.graalvm.compiler.nodes.graphbuilderconf.InlineInvokePlugin.InlineInfo;
import org.graalvm.compiler.nodes.graphbuilderconf.IntrinsicContext;
import org.graalvm.compiler.nodes.graphbuilderconf.InvocationPlugins;
import org.graalvm.compiler.nodes.graphbuilderconf.NodePlugin;
import org.graalvm.compiler.nodes.java.MethodCallTargetNode;
import org.graalvm.compiler.nodes.java.NewArrayNode;
import org.graalvm.compiler.nodes.util.ConstantFoldUtil;
import org.graalvm.compiler.phases.OptimisticOptimizations;
import org.graalvm.compiler.phases.util.Providers;

/**
 * Graal's bytecode parser, for a machine that cannot deoptimise.
 *
 * <p>Where a handler covers an instruction, its checks are explicit and its allocation is a call.
 * Nothing is inlined there, so the handlers of a caller never cover inlined code.
 */
final class Parser extends BytecodeParser {
    private static final ResolvedJavaMethod NEW_INSTANCE = Graal.method(Machine.class, "newInstance");
    private static final ResolvedJavaMethod NEW_ARRAY = Graal.method(Array.class, "newArray");
    private static final ResolvedJavaMethod NEW_ARRAYS = Graal.method(Instructions.class, "newArrays");
    private static final ResolvedJavaMethod STORE = Graal.method(Instructions.class, "store");
    /** Instructions that can throw, though Graal gives them no edge to a handler. */
    private static final Set<Integer> EDGELESS = Set.of(Bytecodes.NEW, Bytecodes.NEWARRAY, Bytecodes.ANEWARRAY,
            Bytecodes.MULTIANEWARRAY, Bytecodes.MONITORENTER);

    private final Program program;
    /** The true bytecode, while the method's own array is disguised. */
    private byte[] undisguised;
    private boolean mustCheckNull;

    private Parser(Program program, GraphBuilderPhase.Instance phase, StructuredGraph graph, BytecodeParser parent,
            ResolvedJavaMethod method, int entry) {
        super(phase, graph, parent, method, entry, null);
        this.program = program;
    }

    static StructuredGraph parse(Program program, ResolvedJavaMethod root, Inliner inliner) {
        Plugins plugins = new Plugins(new InvocationPlugins());
        plugins.appendInlineInvokePlugin(inliner);
        plugins.appendNodePlugin(new Plugin());
        GraphBuilderConfiguration configuration = GraphBuilderConfiguration.getDefault(plugins)
                .withEagerResolving(true).withUnresolvedIsError(true).withNodeSourcePosition(true);
        StructuredGraph result = new StructuredGraph.Builder(Graal.OPTIONS, DebugContext.DISABLED, AllowAssumptions.NO)
                .method(root).useProfilingInfo(false).trackNodeSourcePosition(true).build();
        Providers providers = Graal.PROVIDERS;
        new GraphBuilderPhase.Instance(Graal.META, providers.getStampProvider(), providers.getConstantReflection(),
                providers.getConstantFieldProvider(), configuration, OptimisticOptimizations.NONE, null) {
            @Override
            protected BytecodeParser createBytecodeParser(StructuredGraph graph, BytecodeParser parent,
                    ResolvedJavaMethod method, int entry, IntrinsicContext intrinsic) {
                LinkFailure.guard(method.getDeclaringClass()::initialize, new NodeSourcePosition(null, method, 0));
                return new Parser(program, this, graph, parent, method, entry);
            }
        }.apply(result);
        return result;
    }

    @Override
    protected void maybeEagerlyResolve(int index, int opcode) {
        LinkFailure.guard(() -> super.maybeEagerlyResolve(index, opcode), createBytecodePosition());
    }

    /** An inherited field may be of an interface that naming the class does not initialise. */
    @Override
    protected JavaField lookupField(int index, int opcode) {
        maybeEagerlyResolve(index, opcode);
        ResolvedJavaType holder =
                (ResolvedJavaType) constantPool.lookupField(index, method, opcode).getDeclaringClass();
        LinkFailure.guard(holder::initialize, createBytecodePosition());
        return super.lookupField(index, opcode);
    }

    @Override
    protected RuntimeException throwParserError(Throwable error) {
        return error instanceof LinkFailure ? (LinkFailure) error : super.throwParserError(error);
    }

    /** Whether a handler of this method covers the current instruction. */
    boolean isCovered() {
        return currentBlock != null && stream.nextBCI() > currentBlock.getEndBci()
                && currentBlock.exceptionDispatchBlock() != null;
    }

    /** While Graal finds the blocks, an edgeless instruction looks like one that has an edge. */
    @Override
    protected void build(FixedWithNextNode start, FrameStateBuilder state) {
        byte[] bytes = code.getCode();
        undisguised = bytes.clone();
        for (BytecodeStream at = new BytecodeStream(undisguised); at.currentBC() != Bytecodes.END; at.next()) {
            if (EDGELESS.contains(at.currentBC())) {
                Arrays.fill(bytes, at.currentBCI(), at.nextBCI(), (byte) Bytecodes.NOP);
                bytes[at.nextBCI() - 1] = (byte) Bytecodes.ARRAYLENGTH;
            }
        }
        super.build(start, state);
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
        super.createHandleExceptionTarget(dispatch, isCovered() ? currentBlock.getEndBci() : bci, state);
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

    /** It is refused later, if this code proves not to be dead. */
    @Override
    protected void genInvokeDynamic(int index, int opcode) {
        append(new DeoptimizeNode(DeoptimizationAction.None, DeoptimizationReason.Unresolved));
    }

    @Override
    protected void genStoreIndexed(ValueNode array, ValueNode index, GuardingNode boundsCheck,
            GuardingNode storeCheck, JavaKind kind, ValueNode value) {
        if (kind == JavaKind.Object && isCovered()) {
            appendInvoke(InvokeKind.Static, STORE, new ValueNode[] {array, index, value});
        } else {
            super.genStoreIndexed(array, index, boundsCheck, storeCheck, kind, value);
        }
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

    @Override
    protected Invoke appendInvoke(InvokeKind kind, ResolvedJavaMethod named, ValueNode[] arguments) {
        String objection = Graal.isJdk(method) ? null : Arguments.objection(named, arguments);
        if (objection != null) {
            throw new LinkFailure(objection, createBytecodePosition());
        }
        if (isNeedlessInterrupt(named)) {
            if (named.isStatic()) {
                frameState.push(JavaKind.Object, ConstantNode.defaultForKind(JavaKind.Object, graph));
            }
            return null;
        }
        ResolvedJavaMethod bound = kind.isDirect() || program.isEffectivelyFinal(named) ? named
                : MethodCallTargetNode.findSpecialCallTarget(kind, arguments[0], named, method.getDeclaringClass());
        if (bound == null) {
            return super.appendInvoke(kind, named, arguments);
        }
        if (bound.isJavaLangObjectInit()) {
            return null;
        }
        ResolvedJavaMethod target = Bindings.resolve(bound);
        if (kind.hasReceiver() && target.isStatic()) {
            arguments[0] = nullCheckedValue(arguments[0]);
        }
        return super.appendInvoke(target.isStatic() ? InvokeKind.Static : InvokeKind.Special, target, arguments);
    }

    /** After one kind of failure these call {@code Thread.currentThread().interrupt()}, which nothing could see. */
    private boolean isNeedlessInterrupt(ResolvedJavaMethod target) {
        Class<?> caller = Graal.mirror(method.getDeclaringClass());
        return (caller == PrintWriter.class || caller == PrintStream.class)
                && Graal.mirror(target.getDeclaringClass()) == Thread.class;
    }

    private ValueNode mirror(ResolvedJavaType type) {
        return Graal.constant(Graal.mirror(type), graph);
    }

    /** Calls an allocator, and tells Graal the exact type of its result. */
    private boolean allocate(ResolvedJavaType type, ResolvedJavaMethod allocator, ValueNode... arguments) {
        appendInvoke(InvokeKind.Static, allocator, arguments);
        Stamp exact = StampFactory.objectNonNull(TypeReference.createExactTrusted(type));
        frameState.push(JavaKind.Object, append(PiNode.create(frameState.pop(JavaKind.Object), exact)));
        return true;
    }

    /** The instructions that Graal lets only a plugin change. */
    private static final class Plugin implements NodePlugin {
        @Override
        public boolean handleInvoke(GraphBuilderContext context, ResolvedJavaMethod target, ValueNode[] arguments) {
            return Bindings.expand(context, target, arguments) || ScratchBuffers.fold(context, target, arguments)
                    || SplitCalls.redirect(context, target, arguments);
        }

        /** Folded this early, a static final gives calls on it an exact receiver. */
        @Override
        public boolean handleLoadStaticField(GraphBuilderContext context, ResolvedJavaField field) {
            ConstantNode value = ConstantFoldUtil.tryConstantFold(context.getConstantFieldProvider(),
                    context.getConstantReflection(), Graal.META, field, null, Graal.OPTIONS);
            if (value != null) {
                context.addPush(field.getJavaKind(), value);
            }
            return value != null;
        }

        @Override
        public boolean handleNewInstance(GraphBuilderContext context, ResolvedJavaType type) {
            Parser parser = (Parser) context;
            return parser.isCovered() && parser.allocate(type, NEW_INSTANCE, parser.mirror(type));
        }

        @Override
        public boolean handleNewArray(GraphBuilderContext context, ResolvedJavaType element, ValueNode length) {
            Parser parser = (Parser) context;
            return parser.isCovered()
                    && parser.allocate(element.getArrayClass(), NEW_ARRAY, parser.mirror(element), length);
        }

        @Override
        public boolean handleNewMultiArray(GraphBuilderContext context, ResolvedJavaType type, ValueNode[] lengths) {
            Parser parser = (Parser) context;
            ResolvedJavaType element = Graal.META.lookupJavaType(int.class);
            ValueNode rank = ConstantNode.forInt(lengths.length, parser.graph);
            ValueNode list = handleNewArray(context, element, rank) ? parser.frameState.pop(JavaKind.Object)
                    : parser.append(parser.createNewArray(element, rank, true));
            for (int at = 0; at < lengths.length; at++) {
                ValueNode index = ConstantNode.forInt(at, parser.graph);
                parser.genStoreIndexed(list, index, null, null, JavaKind.Int, lengths[at]);
            }
            return parser.allocate(type, NEW_ARRAYS, parser.mirror(type), list,
                    ConstantNode.forInt(0, parser.graph));
        }
    }
}
