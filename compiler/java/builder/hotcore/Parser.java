package hotcore;

import java.lang.invoke.VarHandle;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Map;
import jdk.vm.ci.meta.JavaConstant;
import jdk.vm.ci.meta.JavaKind;
import jdk.vm.ci.meta.JavaType;
import jdk.vm.ci.meta.JavaTypeProfile;
import jdk.vm.ci.meta.ResolvedJavaField;
import jdk.vm.ci.meta.ResolvedJavaMethod;
import jdk.vm.ci.meta.ResolvedJavaType;
import org.graalvm.compiler.bytecode.Bytecodes;
import org.graalvm.compiler.core.common.type.Stamp;
import org.graalvm.compiler.core.common.type.StampFactory;
import org.graalvm.compiler.core.common.type.TypeReference;
import org.graalvm.compiler.debug.DebugContext;
import org.graalvm.compiler.java.BciBlockMapping.BciBlock;
import org.graalvm.compiler.java.BytecodeParser;
import org.graalvm.compiler.java.GraphBuilderPhase;
import org.graalvm.compiler.nodes.CallTargetNode.InvokeKind;
import org.graalvm.compiler.nodes.ConstantNode;
import org.graalvm.compiler.nodes.PiNode;
import org.graalvm.compiler.nodes.StructuredGraph;
import org.graalvm.compiler.nodes.StructuredGraph.AllowAssumptions;
import org.graalvm.compiler.nodes.ValueNode;
import org.graalvm.compiler.nodes.extended.GuardingNode;
import org.graalvm.compiler.nodes.graphbuilderconf.GraphBuilderConfiguration;
import org.graalvm.compiler.nodes.graphbuilderconf.GraphBuilderConfiguration.Plugins;
import org.graalvm.compiler.nodes.graphbuilderconf.GraphBuilderContext;
import org.graalvm.compiler.nodes.graphbuilderconf.IntrinsicContext;
import org.graalvm.compiler.nodes.graphbuilderconf.InvocationPlugins;
import org.graalvm.compiler.nodes.graphbuilderconf.NodePlugin;
import org.graalvm.compiler.nodes.java.MethodCallTargetNode;
import org.graalvm.compiler.phases.OptimisticOptimizations;
import org.graalvm.compiler.phases.util.Providers;

/** Parses a method into a graph. Each instruction that names something does what its {@link Link} says. */
final class Parser extends CheckingParser {
    private static final ResolvedJavaMethod NEW_INSTANCE = Graal.method(Machine.class, "newInstance");
    private static final ResolvedJavaMethod NEW_ARRAY = Graal.method(Array.class, "newArray");
    private static final ResolvedJavaMethod NEW_ARRAYS = Graal.method(Instructions.class, "newArrays");
    private static final ResolvedJavaMethod CLONE = Graal.method(Object.class, "clone");

    private final Linker linker;
    /** The tables that each {@link EnumSwitch} does without, by the switch's place. */
    private final Map<Integer, ImageObject> switchTables = new HashMap<>();

    private Parser(GraphBuilderPhase.Instance phase, StructuredGraph graph, BytecodeParser parent,
            ResolvedJavaMethod method, int entry) {
        super(phase, graph, parent, method, entry);
        linker = Linker.of(method);
    }

    static StructuredGraph parse(ResolvedJavaMethod root, Inliner inliner) {
        Plugins plugins = new Plugins(new InvocationPlugins());
        plugins.appendInlineInvokePlugin(inliner);
        plugins.appendNodePlugin(new Plugin());
        GraphBuilderConfiguration configuration =
                GraphBuilderConfiguration.getDefault(plugins).withEagerResolving(true).withNodeSourcePosition(true);
        StructuredGraph result = new StructuredGraph.Builder(Graal.OPTIONS, DebugContext.DISABLED, AllowAssumptions.NO)
                .method(root).useProfilingInfo(false).trackNodeSourcePosition(true).build();
        Providers providers = Graal.PROVIDERS;
        new GraphBuilderPhase.Instance(providers.getMetaAccess(), providers.getStampProvider(),
                providers.getConstantReflection(), providers.getConstantFieldProvider(), configuration,
                OptimisticOptimizations.NONE, null) {
            @Override
            protected BytecodeParser createBytecodeParser(StructuredGraph graph, BytecodeParser parent,
                    ResolvedJavaMethod method, int entry, IntrinsicContext intrinsic) {
                Hierarchy.link(Graal.holder(method));
                return new Parser(this, graph, parent, method, entry);
            }
        }.apply(result);
        return result;
    }

    @Override
    protected RuntimeException throwParserError(Throwable error) {
        return error instanceof Refusal ? (Refusal) error : super.throwParserError(error);
    }

    /** Graal would take a following {@code getfield} with it. */
    @Override
    public void loadLocalObject(int index) {
        loadLocal(index, JavaKind.Object);
    }

    @Override
    protected void genLoadConstant(int index, int opcode) {
        follow();
    }

    @Override
    protected void genGetStatic(int index, int opcode) {
        follow();
    }

    @Override
    protected void genPutStatic(int index, int opcode) {
        follow();
    }

    @Override
    protected void genGetField(int index, int opcode) {
        follow();
    }

    @Override
    protected void genPutField(int index, int opcode) {
        follow();
    }

    @Override
    protected void genInvokeStatic(int index, int opcode) {
        follow();
    }

    @Override
    protected void genInvokeSpecial(int index, int opcode) {
        follow();
    }

    @Override
    protected void genInvokeVirtual(int index, int opcode) {
        follow();
    }

    @Override
    protected void genInvokeInterface(int index, int opcode) {
        follow();
    }

    @Override
    protected void genInvokeDynamic(int index, int opcode) {
        follow();
    }

    @Override
    protected void genNewInstance(int index) {
        follow();
    }

    /** Graal inlines a getter without parsing it, and then has the JVM's field. */
    @Override
    protected ValueNode genLoadField(ValueNode object, ResolvedJavaField field) {
        ImageField ours = field instanceof ImageField ? (ImageField) field : ImageField.of(field);
        // Folded this early, a final field can give a call its receiver, or Unsafe its offset.
        JavaConstant value =
                object == null ? null : getConstantReflection().readFieldValue(ours, object.asJavaConstant());
        return value == null ? super.genLoadField(object, ours) : constant(value);
    }

    @Override
    protected ValueNode genLoadIndexed(ValueNode array, ValueNode index, GuardingNode boundsCheck, JavaKind kind) {
        int next = stream.readUByte(stream.nextBCI());
        if ((next == Bytecodes.TABLESWITCH || next == Bytecodes.LOOKUPSWITCH)
                && EnumSwitch.isTable(Graal.object(array))) {
            switchTables.put(stream.nextBCI(), Graal.object(array));
            return index;
        }
        return super.genLoadIndexed(array, index, boundsCheck, kind);
    }

    @Override
    protected void genIntegerSwitch(ValueNode value, ArrayList<BciBlock> blocks, int[] keys, double[] probabilities,
            int[] successors) {
        if (switchTables.containsKey(bci())) {
            EnumSwitch direct = new EnumSwitch(switchTables.get(bci()), keys, successors);
            super.genIntegerSwitch(value, blocks, direct.keys, direct.probabilities, direct.successors);
        } else {
            super.genIntegerSwitch(value, blocks, keys, probabilities, successors);
        }
    }

    /** For casts, tests, arrays and handlers. If the class is missing, the {@link Plugin} then fails. */
    @Override
    protected JavaType lookupType(int index, int opcode) {
        try {
            return Graal.type(linker.typeAt(index, opcode));
        } catch (LinkageError missing) {
            return Graal.type(Failures.class);
        }
    }

    private void follow() {
        Link link = linker.at(bci());
        if (link instanceof Link.Call && Graal.isOwn(method)) {
            link = DeadEnds.checked((Link.Call) link);
        }
        initialise(link.initialises);
        if (link instanceof Link.Constant) {
            push(((Link.Constant) link).value);
        } else if (link instanceof Link.Access) {
            access((Link.Access) link);
        } else if (link instanceof Link.Call) {
            Link.Call call = (Link.Call) link;
            call(call, frameState.popArguments(call.method.getSignature().getParameterCount(!call.method.isStatic())));
        } else if (link instanceof Link.HandleCall) {
            callHandle((Link.HandleCall) link);
        } else if (link instanceof Link.Type) {
            newInstance(((Link.Type) link).type);
        } else if (!RefusedInstructions.passOver(this, (Link.Failure) link)) {
            fail((Link.Failure) link);
        }
    }

    /** The JDK's methods are many and mostly cold, so their graphs are kept small. */
    boolean favoursSpeed() {
        return OptionalParts.isOutsideJdk(graph.method());
    }

    /** Does nothing for null. Within a static method or a constructor, its class's initialisation has begun. */
    void initialise(Class<?> type) {
        if (type == null || Initialisers.isDone(type)) {
            return;
        }
        for (GraphBuilderContext frame = this; frame != null; frame = frame.getParent()) {
            ResolvedJavaMethod within = frame.getMethod();
            if (Graal.holder(within) == type && (within.isStatic() || within.isConstructor())) {
                return;
            }
        }
        appendInvoke(InvokeKind.Static, InitChecks.INITIALISE, new ValueNode[] {constant(Initialisers.stateOf(type))});
    }

    void fail(Link.Failure failure) {
        frameState.clearStack();
        frameState.push(JavaKind.Object, append(PiNode.create(error(failure), StampFactory.objectNonNull())));
        genThrow();
    }

    ValueNode error(Link.Failure failure) {
        appendInvoke(InvokeKind.Static, failure.maker, new ValueNode[] {constant(Literals.string(failure.message))});
        return frameState.pop(JavaKind.Object);
    }

    ValueNode constant(JavaConstant value) {
        return Graal.constant(value, graph);
    }

    private void push(JavaConstant value) {
        frameState.push(value.getJavaKind().getStackKind(), constant(value));
    }

    private void access(Link.Access link) {
        ImageField field = link.field;
        ValueNode value = link.isStore ? frameState.pop(field.kind) : null;
        if (!field.isStatic()) {
            access(maybeEmitExplicitNullCheck(frameState.pop(JavaKind.Object)), field, value);
        } else if (!link.isStore && FixedStatics.has(field) && Initialisers.isDone(field.holder)) {
            EnumSwitch.note(field, field.read(null));
            push(field.read(null));
        } else if (!link.isStore && field.isSynthetic() && field.getName().equals("$assertionsDisabled")) {
            push(JavaConstant.INT_1);
        } else {
            access(null, field, value);
        }
    }

    /** Stores {@code value}, or if that is null loads. */
    void access(ValueNode object, ImageField field, ValueNode value) {
        if (value == null) {
            frameState.push(field.kind, append(genLoadField(object, field)));
        } else {
            genStoreField(object, field, value);
        }
    }

    void call(Link.Call call, ValueNode[] arguments) {
        ResolvedJavaMethod target = call.method;
        if (call.isVirtual) {
            InvokeKind kind = target.getDeclaringClass().isInterface() ? InvokeKind.Interface : InvokeKind.Virtual;
            ResolvedJavaMethod bound =
                    MethodCallTargetNode.findSpecialCallTarget(kind, arguments[0], target, method.getDeclaringClass());
            if (bound == null) {
                appendInvoke(kind, target, arguments);
                return;
            }
            target = Hierarchy.runnable(bound);
        }
        if (call.hasReceiver && target.isStatic()) {
            arguments[0] = nullCheckedValue(arguments[0]);
        }
        if (favoursSpeed() && Boxing.isValueOf(target)) {
            allocate(target.getDeclaringClass(), target, arguments);
        } else if (!target.isJavaLangObjectInit() && !Expansions.expand(this, target, arguments)) {
            appendInvoke(target.isStatic() ? InvokeKind.Static : InvokeKind.Special, target, arguments);
        }
    }

    private void callHandle(Link.HandleCall call) {
        ValueNode[] arguments = frameState.popArguments(call.signature.getParameterCount(true));
        ImageObject handle = Graal.object(arguments[0]);
        ResolvedJavaMethod target = handle == null ? null : Variables.accessor(handle.type, call);
        if (target == null) {
            fail(Link.Failure.outside(Subset.objection(VarHandle.class, call.name)));
            return;
        }
        appendInvoke(InvokeKind.Static, target, arguments);
        JavaKind result = target.getSignature().getReturnKind();
        if (lastInstr != null && result != call.signature.getReturnKind()) {
            frameState.pop(result);
        }
    }

    void newInstance(Class<?> type) {
        if (!isCovered()) {
            frameState.push(JavaKind.Object, append(createNewInstance(Graal.type(type), true)));
        } else if (favoursSpeed() && !Throwable.class.isAssignableFrom(type) && !Subset.excludes(type)
                && Initialisers.isDone(type)) {
            allocate(Graal.type(type), Generated.allocator(type, "instance"));
        } else {
            allocate(Graal.type(type), NEW_INSTANCE, constant(Literals.mirror(type)));
        }
    }

    void newArray(ResolvedJavaType element, ValueNode length) {
        ResolvedJavaType type = element.getArrayClass();
        if (!isCovered()) {
            frameState.push(JavaKind.Object, append(createNewArray(element, length, true)));
        } else if (favoursSpeed()) {
            allocate(type, Generated.allocator(Graal.mirror(type), "array"), length);
        } else {
            allocate(type, NEW_ARRAY, mirror(element), length);
        }
    }

    private ValueNode mirror(ResolvedJavaType type) {
        return constant(Literals.mirror(Graal.mirror(type)));
    }

    /** Calls an allocator, and tells Graal the exact type of its result. */
    private boolean allocate(ResolvedJavaType type, ResolvedJavaMethod allocator, ValueNode... arguments) {
        appendInvoke(allocator.isStatic() ? InvokeKind.Static : InvokeKind.Special, allocator, arguments);
        Stamp exact = StampFactory.objectNonNull(TypeReference.createExactTrusted(type));
        frameState.push(JavaKind.Object, append(PiNode.create(frameState.pop(JavaKind.Object), exact)));
        return true;
    }

    /** Fails if the current instruction names a class that is missing. Returns whether it did. */
    private boolean failIfMissing() {
        Link link = stream.currentBC() == Bytecodes.NEWARRAY ? null : linker.at(bci());
        if (link instanceof Link.Failure) {
            fail((Link.Failure) link);
        }
        return link instanceof Link.Failure;
    }

    /** The instructions that Graal lets only a plugin change. */
    private static final class Plugin implements NodePlugin {
        @Override
        public boolean handleCheckCast(GraphBuilderContext context, ValueNode object, ResolvedJavaType type,
                JavaTypeProfile profile) {
            return ((Parser) context).failIfMissing();
        }

        @Override
        public boolean handleInstanceOf(GraphBuilderContext context, ValueNode object, ResolvedJavaType type,
                JavaTypeProfile profile) {
            return ((Parser) context).failIfMissing();
        }

        @Override
        public boolean handleNewArray(GraphBuilderContext context, ResolvedJavaType element, ValueNode length) {
            Parser parser = (Parser) context;
            ImageObject literal = ArrayLiterals.of(parser.method).arrays.get(parser.bci());
            if (literal != null) {
                return parser.allocate(element.getArrayClass(), CLONE, parser.constant(literal));
            }
            if (!parser.failIfMissing()) {
                parser.newArray(element, length);
            }
            return true;
        }

        @Override
        public boolean handleNewMultiArray(GraphBuilderContext context, ResolvedJavaType type, ValueNode[] lengths) {
            Parser parser = (Parser) context;
            if (parser.failIfMissing()) {
                return true;
            } else if (lengths.length == 2) {
                return parser.allocate(type, Generated.allocator(Graal.mirror(type), "matrix"), lengths);
            }
            parser.newArray(Graal.type(int.class), ConstantNode.forInt(lengths.length, parser.graph));
            ValueNode list = parser.frameState.pop(JavaKind.Object);
            for (int at = 0; at < lengths.length; at++) {
                ValueNode index = ConstantNode.forInt(at, parser.graph);
                parser.genStoreIndexed(list, index, null, null, JavaKind.Int, lengths[at]);
            }
            return parser.allocate(type, NEW_ARRAYS, parser.mirror(type), list,
                    ConstantNode.forInt(0, parser.graph));
        }
    }
}
