package hotcore;

import java.lang.reflect.Array;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Formattable;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import jdk.internal.misc.Unsafe;
import jdk.vm.ci.code.BailoutException;
import jdk.vm.ci.meta.JavaType;
import jdk.vm.ci.meta.ResolvedJavaField;
import jdk.vm.ci.meta.ResolvedJavaMethod;
import jdk.vm.ci.meta.ResolvedJavaType;
import org.graalvm.compiler.debug.GraalError;
import org.graalvm.compiler.graph.Node;
import org.graalvm.compiler.graph.NodeSourcePosition;
import org.graalvm.compiler.nodes.ConstantNode;
import org.graalvm.compiler.nodes.DeoptimizeNode;
import org.graalvm.compiler.nodes.Invoke;
import org.graalvm.compiler.nodes.java.AccessFieldNode;
import org.graalvm.compiler.nodes.java.InstanceOfNode;
import org.graalvm.compiler.nodes.java.MethodCallTargetNode;
import org.graalvm.compiler.nodes.java.NewArrayNode;
import org.graalvm.compiler.nodes.java.NewInstanceNode;

/** Finds the methods, classes and objects that a program's entries can reach, by rapid type analysis. */
final class Reachability {
    private static final ResolvedJavaMethod TO_STRING = Graal.method(Object.class, "toString");
    /** How an exception describes itself. Each calls the next. */
    private static final List<ResolvedJavaMethod> WORDINGS = List.of(Graal.method(Throwable.class, "toString"),
            Graal.method(Throwable.class, "getLocalizedMessage"), Graal.method(Throwable.class, "getMessage"));
    private static final List<ResolvedJavaMethod> HASHERS =
            List.of(Graal.method(Object.class, "hashCode"), Graal.method(System.class, "identityHashCode"));
    private static final Set<String> ARRAY_ALLOCATORS =
            Set.of("java.lang.reflect.Array.newArray", "java.lang.reflect.Array.newInstance");

    final HeapScanner heap = new HeapScanner(this::instantiate);
    final List<ResolvedJavaMethod> entries;
    /** Each method in the order found, with its body, or null if it is native. */
    final Map<ResolvedJavaMethod, Body> methods = new LinkedHashMap<>();
    /** The exceptions that the machine raises, in the order of the image format. */
    final List<Throwable> exceptions = List.of(new NullPointerException(), new ArrayIndexOutOfBoundsException(),
            new ClassCastException(), new ArrayStoreException(), new ArithmeticException(),
            new NegativeArraySizeException(), new CloneNotSupportedException(), outOfMemory(),
            new StackOverflowError());
    /** {@code Throwable.toString}, or null if no class overrides one of the {@link #WORDINGS}. */
    Selector message;

    private final Program program;
    private final Map<List<Object>, Selector> selectors = new LinkedHashMap<>();
    private final Set<Class<?>> instantiated = new LinkedHashSet<>();
    private final Deque<Runnable> work = new ArrayDeque<>();
    /** Whether the program makes arrays of a class that only the run will tell. */
    private boolean makesAnyArray;
    /** The array classes that are there for that alone. */
    private final Set<Class<?>> spareArrays = new HashSet<>();

    Reachability(Program program) {
        this.program = program;
        entries = program.entries();
        if (entries.isEmpty()) {
            throw new Refusal("the program has no public static method to run");
        }
        exceptions.forEach(exception -> heap.addRoot(exception, "the machine"));
        List.of(String.class, byte[].class, int[].class, Class.class).forEach(this::instantiate);
        entries.forEach(this::enter);
        int classes;
        do {
            while (!work.isEmpty()) {
                work.remove().run();
            }
            classes = heap.classes().size();
            List.copyOf(heap.classes()).forEach(this::study);
        } while (heap.rescan() || !work.isEmpty() || heap.classes().size() > classes);
    }

    /** The machine throws this one object each time, so like the JVM's own it collects nothing. */
    private static Throwable outOfMemory() {
        Throwable error = new OutOfMemoryError("Java heap space").initCause(null);
        Unsafe unsafe = Unsafe.getUnsafe();
        unsafe.putObject(error, unsafe.objectFieldOffset(Throwable.class, "suppressedExceptions"), null);
        return error;
    }

    /** If not, the hashes that this JVM gave out can stay behind, and cannot make two builds differ. */
    boolean readsIdentityHashes() {
        return HASHERS.stream().anyMatch(methods::containsKey);
    }

    /** The selector that a call goes through, or null if it is of a static method or a constructor. */
    Selector selector(MethodCallTargetNode call) {
        return selector(call, null);
    }

    private Selector selector(MethodCallTargetNode call, Trail trail) {
        ResolvedJavaMethod target = call.targetMethod();
        if (target.isStatic() || target.isConstructor()) {
            return null;
        }
        boolean isBound = call.invokeKind().isDirect();
        ResolvedJavaType receiver = isBound ? target.getDeclaringClass() : call.referencedType();
        return select(target, Graal.mirror(receiver), isBound, trail);
    }

    /** The selector that shows a method's result, or null if the machine needs none. */
    Selector printer(ResolvedJavaMethod method) {
        if (!entries.contains(method)) {
            return null;
        }
        Class<?> result = result(method);
        return result.isPrimitive() || result == String.class ? null
                : select(TO_STRING, result, false, start(method, null));
    }

    private static Class<?> result(ResolvedJavaMethod method) {
        return Graal.mirror(method.getSignature().getReturnType(null).resolve(method.getDeclaringClass()));
    }

    private static Trail start(ResolvedJavaMethod method, Trail caller) {
        return new Trail(new NodeSourcePosition(null, method, 0), caller);
    }

    private void enter(ResolvedJavaMethod entry) {
        reach(entry, null);
        printer(entry);
        for (JavaType parameter : entry.toParameterTypes()) {
            addIfArray(Graal.mirror(parameter.resolve(entry.getDeclaringClass())));
        }
    }

    private void reach(ResolvedJavaMethod method, Trail caller) {
        if (method == null || methods.containsKey(method)) {
            return;
        }
        String objection = Subset.objection(method);
        if (objection != null) {
            throw caller.refuse(objection);
        }
        methods.put(method, null);
        if (!method.isNative() && !Bindings.isSupplied(method)) {
            work.add(() -> analyse(method, caller));
        } else {
            work.add(() -> addIfArray(result(method)));
        }
    }

    private void analyse(ResolvedJavaMethod method, Trail caller) {
        Trail trail = start(method, caller);
        try {
            Body body = new Body(program, method);
            methods.put(method, body);
            for (Node node : body.graph.getNodes()) {
                if (node.getNodeSourcePosition() != null) {
                    trail = new Trail(node.getNodeSourcePosition(), caller);
                }
                visit(node, trail);
            }
        } catch (HeapScanner.Refusal refusal) {
            throw trail.refuse(refusal.getMessage());
        } catch (LinkFailure failure) {
            throw new Trail(failure.position, caller).refuse(failure.getMessage());
        } catch (GraalError | BailoutException error) {
            String reason = error.toString().lines().findFirst().orElseThrow();
            throw trail.refuse("Graal cannot compile this method: " + reason);
        }
    }

    private void visit(Node node, Trail trail) {
        if (node instanceof Invoke) {
            call((MethodCallTargetNode) ((Invoke) node).callTarget(), trail);
        } else if (node instanceof AccessFieldNode) {
            ResolvedJavaField field = ((AccessFieldNode) node).field();
            heap.addField(Graal.mirror(field.getDeclaringClass()), field.getName());
        } else if (node instanceof NewInstanceNode) {
            instantiate(Graal.mirror(((NewInstanceNode) node).instanceClass()));
        } else if (node instanceof NewArrayNode) {
            instantiate(Graal.mirror(((NewArrayNode) node).elementType().getArrayClass()));
        } else if (node instanceof InstanceOfNode) {
            heap.addClass(Graal.mirror(((InstanceOfNode) node).type().getType()));
        } else if (node instanceof ConstantNode) {
            heap.addRoot(Graal.object((ConstantNode) node), "a constant");
        } else if (node instanceof DeoptimizeNode) {
            String advice = Graal.isJdk(node.getNodeSourcePosition().getMethod()) ? ""
                    : ": use a class for a lambda or method reference";
            throw trail.refuse("invokedynamic is outside the subset" + advice);
        }
    }

    private void call(MethodCallTargetNode call, Trail trail) {
        ResolvedJavaMethod target = call.targetMethod();
        if (selector(call, trail) != null) {
            return;
        }
        reach(Bindings.resolve(target), trail);
        String name = target.format("%H.%n");
        if (name.equals("hotcore.Machine.newInstance")) {
            instantiate((Class<?>) Graal.object((ConstantNode) call.arguments().first()));
        } else if (ARRAY_ALLOCATORS.contains(name) && call.arguments().first().isConstant()) {
            Class<?> element = (Class<?>) Graal.object((ConstantNode) call.arguments().first());
            if (element != null && element != void.class) {
                instantiate(Array.newInstance(element, 0).getClass());
            }
        } else if (ARRAY_ALLOCATORS.contains(name)) {
            ResolvedJavaMethod root = call.graph().method();
            makesAnyArray |= !Graal.isJdk(root) && !Graal.isOurs(root);
        }
    }

    private Selector select(ResolvedJavaMethod method, Class<?> receiver, boolean isBound, Trail trail) {
        return selectors.computeIfAbsent(List.of(method, receiver, isBound), key -> {
            Selector selector = new Selector(method, receiver, isBound, trail);
            instantiated.forEach(type -> reach(selector.add(type), trail));
            return selector;
        });
    }

    /** Code can come by the mirror of any class in the image, ask about it, and make such arrays. */
    private void study(Class<?> type) {
        LinkFailure.guard(() -> ClassFacts.learn(type), null);
        addIfArray(type);
        if (makesAnyArray && type != void.class && !spareArrays.contains(type)) {
            Class<?> array = Array.newInstance(type, 0).getClass();
            if (!instantiated.contains(array) && !heap.classes().contains(array)) {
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
        if (!instantiated.add(type)) {
            return;
        }
        heap.addClass(type);
        // Later, so that a class outside the subset is refused where it is made, not at some toString.
        List<Selector> earlier = List.copyOf(selectors.values());
        work.add(() -> earlier.forEach(selector -> reach(selector.add(type), selector.trail)));
        if (Formattable.class.isAssignableFrom(type)) {
            throw new Refusal(type.getName() + " is Formattable, which is outside the subset: use toString");
        }
        if (!Throwable.class.isAssignableFrom(type)) {
            return;
        }
        for (ResolvedJavaMethod wording : WORDINGS) {
            ResolvedJavaMethod own =
                    Graal.META.lookupJavaType(type).resolveConcreteMethod(wording, wording.getDeclaringClass());
            if (message == null && !own.equals(wording)) {
                message = select(WORDINGS.get(0), Throwable.class, false, start(own, null));
            }
        }
    }
}
