import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Futures and bulk operations that the one thread completes itself. */
public class Futures {
    public static void main(String[] args) throws InterruptedException, ExecutionException {
        FutureTask<String> task = new FutureTask<>(() -> System.out.println("running"), "done");
        task.run();
        System.out.println(task.get());

        CompletableFuture<Integer> later = new CompletableFuture<>();
        CompletableFuture<Integer> sum =
                CompletableFuture.supplyAsync(() -> 4, Runnable::run).thenCombine(later, Integer::sum);
        try {
            sum.get(1, TimeUnit.MILLISECONDS);
        } catch (TimeoutException tooSoon) {
            Show.type(tooSoon);
        }
        later.complete(3);
        Show.values(sum.get(), new ConcurrentHashMap<>(Map.of(1, 2, 3, 4)).reduceValues(1, Integer::sum));
        System.out.println(new CopyOnWriteArrayList<>(List.of(1, 2)).clone());

        Thread[] threads = new Thread[Thread.activeCount()];
        Show.flags(Thread.enumerate(threads) > 0, threads[0] == Thread.currentThread());
    }
}
