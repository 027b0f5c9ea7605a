package hotcore;

import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import jdk.vm.ci.meta.ResolvedJavaMethod;
import org.graalvm.compiler.graph.NodeSourcePosition;
import org.graalvm.compiler.nodes.java.MethodCallTargetNode;

/** Describes all that is reachable as a {@code hotcore.Program}. */
final class Exporter {
    static final String CLASS = "Ljava/lang/Class;";
    static final String STRING = "Ljava/lang/String;";
    static final String POSITION = "Lhotcore/Position;";
    private static final String METHOD = "Lhotcore/Method;";
    private static final String SELECTOR = "Lhotcore/Selector;";

    private final Reachability reachable;
    private final Map<ResolvedJavaMethod, Record> methods = new LinkedHashMap<>();
    /** Selectors with the same targets are one. */
    private final Map<Map<Class<?>, ResolvedJavaMethod>, Record> selectors = new LinkedHashMap<>();
    private final Map<Selector, Record> described = new HashMap<>();
    private final Map<List<Object>, String> frames = new HashMap<>();
    private final Map<List<Object>, Record> positions = new HashMap<>();
    /** Rust can make an array of any class in the image, and the descriptions add these two. */
    private final Set<Class<?>> arrays = new HashSet<>(List.of(Class[].class, Throwable[].class));

    Exporter(Reachability reachable) {
        this.reachable = reachable;
        reachable.heap.classes().stream().filter(Class::isArray).forEach(arrays::add);
    }

    Record program() {
        for (ResolvedJavaMethod method : reachable.methods.keySet()) {
            methods.put(method, new Record("hotcore.Method").data("index", "I", methods.size()));
        }
        reachable.methods.forEach(this::describe);
        return new Record("hotcore.Program")
                .data("message", SELECTOR, selector(reachable.message))
                .data("reporter", METHOD, methods.get(reachable.reporter))
                .data("methods", "[" + METHOD, methods.values())
                .data("selectors", "[" + SELECTOR, selectors.values())
                .data("exceptions", "[Ljava/lang/Throwable;", reachable.exceptions.references);
    }

    /** Sets a call's {@code target} or {@code selector}. With one possible target, it is direct. */
    void addTarget(MethodCallTargetNode call, Record record) {
        Selector selector = reachable.selector(call);
        ResolvedJavaMethod target = selector == null ? call.targetMethod() : selector.soleTarget();
        record.data("target", METHOD, methods.get(target))
                .data("selector", SELECTOR, target == null ? selector(selector) : null);
    }

    /** Says when a store into an array need not check the value's class. */
    void addCheck(ArrayStore store, Record record) {
        boolean alwaysFits = store.alwaysFits(arrays);
        record.data("alwaysFits", "Z", alwaysFits).data("type", CLASS, alwaysFits ? null : store.likelyFit(arrays));
    }

    /** Null if a JVM would show none of its frames. */
    Record position(NodeSourcePosition position) {
        if (position == null) {
            return null;
        }
        ResolvedJavaMethod method = position.getMethod();
        Record caller = position(position.getCaller());
        if (Graal.isUnseen(method)) {
            return caller;
        }
        String frame = frames.computeIfAbsent(List.of(method, position.getBCI()),
                key -> Graal.frame(method, position.getBCI()));
        boolean isHidden = Graal.isOfThrowable(method)
                && (method.isConstructor() || method.getName().equals("fillInStackTrace"));
        return positions.computeIfAbsent(Arrays.asList(frame, caller), key -> new Record("hotcore.Position")
                .data("frame", STRING, frame).data("caller", POSITION, caller).data("isHidden", "Z", isHidden));
    }

    private void describe(ResolvedJavaMethod method, Body body) {
        String name = Graal.nameOf(method);
        Record record = methods.get(method)
                .data("name", STRING, name)
                .data("descriptor", STRING, method.getSignature().toMethodDescriptor())
                .data("parameters", "[B", Kinds.parameters(method))
                .data("result", "B", Kinds.of(method.getSignature().getReturnKind()))
                .data("isEntry", "Z", reachable.entries.contains(method))
                .data("printer", SELECTOR, selector(reachable.printer(method)));
        if (body == null) {
            record.data("slots", "[B", Kinds.parameters(method)).data("graph", Record.GRAPH, null);
        } else {
            new GraphExporter(this, body).addTo(record, name);
        }
    }

    private Record selector(Selector selector) {
        if (selector == null) {
            return null;
        }
        return described.computeIfAbsent(selector, key -> selectors.computeIfAbsent(selector.targets,
                targets -> new Record("hotcore.Selector").data("index", "I", selectors.size())
                        .data("receivers", "[Ljava/lang/Class;", targets.keySet())
                        .data("targets", "[" + METHOD, targets.values().stream().map(methods::get).toArray())));
    }
}
