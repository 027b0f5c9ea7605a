package hotcore;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import jdk.vm.ci.code.BailoutException;
import jdk.vm.ci.meta.JavaType;
import jdk.vm.ci.meta.ResolvedJavaMethod;
import jdk.vm.ci.meta.ResolvedJavaType;
import org.graalvm.compiler.debug.GraalError;
import org.graalvm.compiler.graph.Node;
import org.graalvm.compiler.graph.NodeSourcePosition;
import org.graalvm.compiler.nodes.ConstantNode;
import org.graalvm.compiler.nodes.Invoke;
import org.graalvm.compiler.nodes.java.AccessFieldNode;
import org.graalvm.compiler.nodes.java.InstanceOfNode;
import org.graalvm.compiler.nodes.java.MethodCallTargetNode;
import org.graalvm.compiler.nodes.java.NewArrayNode;
import org.graalvm.compiler.nodes.java.NewInstanceNode;

/** Finds the methods, classes and objects that a program's entries can reach, by rapid type analysis. */
final class Reachability {
    private static final ResolvedJavaMethod TO_STRING = Graal.method(Object.class, "toString");
    private static final Set<String> ARRAY_ALLOCATORS =
            Set.of("java.lang.reflect.Array.newArray", "java.lang.reflect.Array.newInstance");

    final HeapScanner heap = new HeapScanner(this::instantiate);
    final Set<ResolvedJavaMethod> entries = new HashSet<>();
    /** Each method in the order found, with its body, or null if it is native. */
    final Map<ResolvedJavaMethod, Body> methods = new LinkedHashMap<>();
    final ImageObject exceptions = Exceptions.prototypes();
    /** {@code Throwable.toString}, or null if no class changes what that gives. */
    Selector message;
    /** What prints an uncaught exception, or null if the machine can do that. */
    ResolvedJavaMethod reporter;

    private final Report report;
    private final Map<List<Object>, Selector> selectors = new HashMap<>();
    private final Map<Class<?>, List<Selector>> selectorsByReceiver = new HashMap<>();
    /** Each class that has objects, and a place where one is made. */
    private final Map<Class<?>, Trail> instantiated = new HashMap<>();
    /** For each class or interface, those of them that are its subtypes. */
    private final Map<Class<?>, List<Class<?>>> subtypes = new HashMap<>();
    private final Deque<Runnable> work = new ArrayDeque<>();
    /** The {@link OptionalParts} that are called but not yet known to be needed, each with a caller. */
    private final Map<ResolvedJavaMethod, Trail> waiting = new LinkedHashMap<>();
    /** Where the analysis stands. */
    private Trail here;
    /** Whether the program makes arrays of a class that only the run will tell. */
    private boolean makesAnyArray;
    /** The array classes that are there for that alone. */
    private final Set<Class<?>> spareArrays = new HashSet<>();

    Reachability(Program program, Report report) {
        this.report = report;
        entries.addAll(program.required);
        entries.addAll(program.optional);
        List.of(exceptions.references).forEach(heap::addRoot);
        List.of(String.class, byte[].class, int[].class, Class.class).forEach(this::instantiate);
        program.required.forEach(this::enter);
        finish();
        report.closeRequired();
        program.optional.forEach(this::enter);
        finish();
        settleParts();
        heap.listLiterals();
    }

    private void finish() {
        int classes;
        do {
            while (!work.isEmpty()) {
                work.remove().run();
            }
            here = null;
            classes = heap.classes().size();
            List.copyOf(heap.classes()).forEach(this::addArrays);
            openParts(false);
        } while (heap.rescan() || !work.isEmpty() || heap.classes().size() > classes);
    }

    /** Goes on into the optional parts that the program has turned out to need. */
    private void openParts(boolean isLate) {
        for (ResolvedJavaMethod part : List.copyOf(waiting.keySet())) {
            if (OptionalParts.isLate(part) == isLate && OptionalParts.isNeeded(part, subtypes.keySet())) {
                Trail caller = waiting.remove(part);
                work.add(() -> analyse(part, part, caller));
            }
        }
    }

    private void settleParts() {
        while (!waiting.isEmpty()) {
            openParts(true);
            if (work.isEmpty()) {
                waiting.forEach((part, caller) -> work.add(() -> analyse(part, OptionalParts.standIn(part), caller)));
                waiting.clear();
            }
            finish();
        }
    }

    /** The selector that a call goes through, or null if it is of a static method or a constructor. */
    Selector selector(MethodCallTargetNode call) {
        ResolvedJavaMethod target = call.targetMethod();
        if (target.isStatic() || target.isConstructor()) {
            return null;
        }
        boolean isBound = call.invokeKind().isDirect();
        ResolvedJavaType receiver = isBound ? target.getDeclaringClass() : call.referencedType();
        return select(target, Graal.mirror(receiver), isBound);
    }

    /** The selector that shows a method's result, or null if the machine needs none. */
    Selector printer(ResolvedJavaMethod method) {
        if (!entries.contains(method)) {
            return null;
        }
        Class<?> result = result(method);
        return result.isPrimitive() || result == String.class ? null : select(TO_STRING, result, false);
    }

    private static Class<?> result(ResolvedJavaMethod method) {
        return Graal.mirror(method.getSignature().getReturnType(null).resolve(method.getDeclaringClass()));
    }

    private static Trail start(ResolvedJavaMethod method, Trail caller) {
        return new Trail(new NodeSourcePosition(null, method, 0), caller);
    }

    private void enter(ResolvedJavaMethod entry) {
        reach(entry, null);
        here = start(entry, null);
        printer(entry);
        for (JavaType parameter : entry.toParameterTypes()) {
            addIfArray(Graal.mirror(parameter.resolve(entry.getDeclaringClass())));
        }
    }

    private void reach(ResolvedJavaMethod method, Trail caller) {
        if (methods.containsKey(method)) {
            return;
        }
        methods.put(method, null);
        if (OptionalParts.has(method)) {
            waiting.put(method, caller);
        } else if (!method.isNative() && !Bindings.isSupplied(method)) {
            work.add(() -> analyse(method, method, caller));
        } else {
            work.add(() -> addIfArray(result(method)));
        }
    }

    private void analyse(ResolvedJavaMethod method, ResolvedJavaMethod code, Trail caller) {
        here = start(method, caller);
        Body body = parse(code);
        methods.put(method, body);
        if (body.methods.stream().anyMatch(Exceptions::changesReport)) {
            addReporter();
        }
        // Constants come last, so that each is first met where it is used.
        for (Node node : body.graph.getNodes()) {
            if (!(node instanceof ConstantNode)) {
                here = node.getNodeSourcePosition() == null ? start(method, caller)
                        : new Trail(node.getNodeSourcePosition(), caller);
                if (node.getNodeSourcePosition() != null) {
                    node.inputs().filter(ConstantNode.class).forEach(input -> heap.addRoot(Graal.object(input)));
                }
                visit(node);
            }
        }
        here = start(method, caller);
        body.graph.getNodes().filter(ConstantNode.class).forEach(node -> heap.addRoot(Graal.object(node)));
    }

    /** A library's method that Graal gives up on, such as one with an irreducible loop, throws instead. */
    private Body parse(ResolvedJavaMethod method) {
        try {
            return new Body(method, entries.contains(method));
        } catch (GraalError | BailoutException | LinkageError error) {
            String reason = "Graal cannot compile " + Graal.nameOf(method) + ": "
                    + error.toString().lines().findFirst().orElseThrow();
            if (error instanceof GraalError || Graal.isOwn(method)) {
                if (Report.EXPLAINS) {
                    error.printStackTrace();
                }
                throw new Refusal(reason + here);
            }
            return new Body(Generated.failing(method, Link.Failure.outside(reason)), false);
        }
    }

    private void visit(Node node) {
        if (node instanceof Invoke) {
            call((MethodCallTargetNode) ((Invoke) node).callTarget());
        } else if (node instanceof AccessFieldNode) {
            heap.addField((ImageField) ((AccessFieldNode) node).field());
        } else if (node instanceof NewInstanceNode) {
            instantiate(Graal.mirror(((NewInstanceNode) node).instanceClass()));
        } else if (node instanceof NewArrayNode) {
            instantiate(Graal.mirror(((NewArrayNode) node).elementType().getArrayClass()));
        } else if (node instanceof InstanceOfNode) {
            heap.addClass(Graal.mirror(((InstanceOfNode) node).type().getType()));
        }
    }

    private void call(MethodCallTargetNode call) {
        call.arguments().forEach(argument -> heap.addRoot(Graal.object(argument)));
        ResolvedJavaMethod target = call.targetMethod();
        if (selector(call) != null) {
            return;
        }
        reach(target, here);
        String name = Graal.nameOf(target);
        ImageObject first = call.arguments().isEmpty() ? null : Graal.object(call.arguments().first());
        if (Graal.holder(target) == Failures.class && first != null && !target.getName().equals("leftOut")) {
            report.add(Literals.text(first), here);
        } else if (name.equals("hotcore.Machine.newInstance")) {
            instantiate(first.mirrored);
        } else if (ARRAY_ALLOCATORS.contains(name) && first != null && first.mirrored != void.class) {
            instantiate(BuildHeap.arrayOf(first.mirrored));
        } else if (ARRAY_ALLOCATORS.contains(name)) {
            ResolvedJavaMethod root = call.graph().method();
            makesAnyArray |= !Graal.isJdk(root) && !Graal.isOurs(root);
        }
    }

    private Selector select(ResolvedJavaMethod method, Class<?> receiver, boolean isBound) {
        Selector selector = selectors.get(List.of(method, receiver, isBound));
        if (selector == null) {
            Selector added = new Selector(method, receiver, isBound);
            added.trail = here;
            selectors.put(List.of(method, receiver, isBound), added);
            selectorsByReceiver.computeIfAbsent(receiver, key -> new ArrayList<>()).add(added);
            subtypes.getOrDefault(receiver, List.of()).forEach(type -> dispatch(added, type));
            return added;
        } else if (here != null && here.isOwn() && (selector.trail == null || !selector.trail.isOwn())) {
            selector.trail = here;
        }
        return selector;
    }

    private void dispatch(Selector selector, Class<?> type) {
        ResolvedJavaMethod target = selector.add(type);
        reach(target, selector.isBound ? selector.trail
                : Trail.through(selector.receiver, selector.trail, type, instantiated.get(type)));
    }

    /** Code can come by the mirror of any class in the image, and make such arrays. */
    private void addArrays(Class<?> type) {
        addIfArray(type);
        if (type.isArray() && !spareArrays.contains(type)) {
            // The layout gives an array's klass those of its supertypes, and code could make arrays of them.
            supertypes(type, new LinkedHashSet<>()).forEach(this::addIfArray);
        }
        if (makesAnyArray && type != void.class && !spareArrays.contains(type)) {
            Class<?> array = BuildHeap.arrayOf(type);
            if (!heap.classes().contains(array)) {
                spareArrays.add(array);
            }
            instantiate(array);
        }
    }

    private void addIfArray(Class<?> type) {
        if (type.isArray()) {
            instantiate(type);
        }
    }

    private void instantiate(Class<?> type) {
        if (instantiated.containsKey(type)) {
            return;
        }
        instantiated.put(type, here);
        heap.addClass(type);
        for (Class<?> parent : supertypes(type, new LinkedHashSet<>())) {
            subtypes.computeIfAbsent(parent, key -> new ArrayList<>()).add(type);
            selectorsByReceiver.getOrDefault(parent, List.of()).forEach(selector -> dispatch(selector, type));
        }
        if (message == null && Exceptions.hasOwnMessage(type)) {
            message = select(Exceptions.TO_STRING, Throwable.class, false);
        }
        if (Exceptions.hasOwnReport(type)) {
            addReporter();
        }
    }

    /** Adds a class and all that it can be assigned to. */
    private static Set<Class<?>> supertypes(Class<?> type, Set<Class<?>> all) {
        if (all.add(type)) {
            if (type.isArray()) {
                supertypes(type.getComponentType(), new LinkedHashSet<>())
                        .forEach(element -> all.add(BuildHeap.arrayOf(element)));
            }
            List.of(type.getInterfaces()).forEach(parent -> supertypes(parent, all));
            if (!type.isPrimitive()) {
                supertypes(type.getSuperclass() == null ? Object.class : type.getSuperclass(), all);
            }
        }
        return all;
    }

    private void addReporter() {
        reporter = Exceptions.REPORTER;
        reach(reporter, here);
    }
}
