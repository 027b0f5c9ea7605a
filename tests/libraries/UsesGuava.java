import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.*;
import com.google.common.cache.*;
import com.google.common.collect.*;
import com.google.common.graph.*;
import com.google.common.hash.*;
import com.google.common.html.HtmlEscapers;
import com.google.common.io.*;
import com.google.common.math.*;
import com.google.common.net.UrlEscapers;
import com.google.common.primitives.*;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Guava. */
public class UsesGuava {
    private static final ImmutableList<String> WORDS = ImmutableList.of("pear", "fig", "apple", "plum", "fig", "kiwi");

    public static void main(String[] arguments) throws Exception {
        immutables();
        multiples();
        text();
        hashes();
        bytes();
        math();
        ranges();
        caches();
        graphs();
    }

    static void immutables() {
        Print.values(WORDS.reverse(), ImmutableSet.copyOf(WORDS), ImmutableSortedSet.copyOf(WORDS).headSet("pear"));
        Print.values(Maps.toMap(WORDS, String::length), ImmutableBiMap.of(1, "a", 2, "b").inverse());
        Print.values(WORDS.stream().map(String::length).collect(ImmutableSet.toImmutableSet()));
        Print.values(Lists.partition(WORDS, 4), Sets.powerSet(ImmutableSet.of(1, 2)).size(),
                Sets.difference(ImmutableSet.copyOf(WORDS), ImmutableSet.of("fig")));
        Print.values(Ordering.natural().onResultOf(String::length).greatestOf(WORDS, 2),
                FluentIterable.from(WORDS).filter(word -> word.startsWith("p")).toArray(String.class));
        Print.values(Sets.immutableEnumSet(TimeUnit.DAYS, TimeUnit.SECONDS),
                Maps.difference(ImmutableMap.of(1, 2, 3, 4), ImmutableMap.of(1, 5)));
        Print.failure(() -> ImmutableMap.of("k", 1, "k", 2));
    }

    static void multiples() {
        ListMultimap<Integer, String> byLength = ArrayListMultimap.create(Multimaps.index(WORDS, String::length));
        Print.values(byLength, Multimaps.invertFrom(byLength, TreeMultimap.create()), HashMultiset.create(WORDS));
        Table<String, Integer, Boolean> table = TreeBasedTable.create();
        WORDS.forEach(word -> table.put(word, word.length(), word.contains("p")));
        Print.values(table.column(4), HashBiMap.create(ImmutableMap.of(1, 'x')).inverse());
        Print.values(MinMaxPriorityQueue.create(WORDS).pollLast(), ConcurrentHashMultiset.create(WORDS).count("fig"));
        Interner<String> interner = Interners.newWeakInterner();
        Print.values(interner.intern(new String("a")) == interner.intern(new String("a")));
    }

    static void text() {
        Print.values(Joiner.on(", ").skipNulls().join("a", null, 3), Strings.padStart("7", 3, '0'));
        Print.values(Splitter.on(',').trimResults().omitEmptyStrings().splitToList(" a,, b ,c"));
        Print.values(Splitter.onPattern("[;&]").withKeyValueSeparator('=').split("a=1;b=2&c=3"));
        Print.values(CharMatcher.whitespace().trimAndCollapseFrom(" a  b ", '_'),
                CaseFormat.LOWER_CAMEL.to(CaseFormat.UPPER_UNDERSCORE, "maxRetryCount"));
        Print.values(MoreObjects.toStringHelper(UsesGuava.class).add("x", 1).addValue(Optional.of(2)));
        Print.values(HtmlEscapers.htmlEscaper().escape("<a&b>"), UrlEscapers.urlFragmentEscaper().escape("é f"));
        Print.values(Throwables.getRootCause(new Error(new Exception("root"))), Stopwatch.createUnstarted());
        Print.failure(() -> Preconditions.checkNotNull(null, "no %s", "value"));
        Print.failure(() -> Preconditions.checkElementIndex(5, 3));
    }

    static void hashes() {
        for (HashFunction function : List.of(Hashing.murmur3_128(), Hashing.murmur3_32_fixed(), Hashing.sipHash24(),
                Hashing.crc32(), Hashing.crc32c(), Hashing.adler32(), Hashing.farmHashFingerprint64(),
                Hashing.sha256())) {
            Print.values(function.newHasher().putLong(7).putString("Grüße, the quick brown fox", UTF_8).hash());
        }
        BloomFilter<CharSequence> filter = BloomFilter.create(Funnels.stringFunnel(UTF_8), 100, 0.01);
        WORDS.forEach(filter::put);
        Print.values(filter.mightContain("fig"), filter.mightContain("yam"), filter.approximateElementCount());
    }

    static void bytes() throws Exception {
        byte[] bytes = Bytes.concat(Longs.toByteArray(-2), Ints.toByteArray(0xcafe));
        Print.values(BaseEncoding.base64Url().encode(bytes), BaseEncoding.base32().omitPadding().encode(bytes),
                BaseEncoding.base16().lowerCase().decode("ff01"));
        Print.values(ByteStreams.newDataInput(bytes).readLong(), CharSource.wrap("a\nb").readLines());
        Print.values(UnsignedLong.MAX_VALUE, Ints.tryParse("x"), Doubles.tryParse("1e3"),
                UnsignedBytes.lexicographicalComparator().compare(bytes, new byte[9]) > 0);
        Print.failure(() -> BaseEncoding.base16().decode("0g"));
    }

    static void math() {
        Print.values(IntMath.gcd(84, 36), LongMath.binomial(50, 25), LongMath.isPrime(1_000_000_007),
                BigIntegerMath.sqrt(BigInteger.TEN.pow(41), RoundingMode.HALF_EVEN), BigIntegerMath.factorial(30));
        Print.values(DoubleMath.roundToInt(2.5, RoundingMode.HALF_EVEN), Stats.of(1, 2, 4, 8),
                Quantiles.median().compute(3, 1, 4, 1, 5));
        Print.failure(() -> IntMath.checkedPow(10, 10));
    }

    static void ranges() {
        RangeSet<Integer> set = TreeRangeSet.create(List.of(Range.closed(1, 10), Range.atLeast(20)));
        set.remove(Range.open(3, 5));
        Print.values(set, set.complement(), ContiguousSet.create(Range.open(1, 5), DiscreteDomain.integers()).asList());
    }

    static void caches() throws Exception {
        long[] now = {0};
        Ticker ticker = new Ticker() {
            @Override
            public long read() {
                return now[0];
            }
        };
        LoadingCache<String, Integer> cache = CacheBuilder.newBuilder().maximumSize(3).recordStats().ticker(ticker)
                .expireAfterWrite(1, TimeUnit.SECONDS).removalListener(gone -> Print.values(gone, gone.getCause()))
                .build(CacheLoader.from(String::length));
        WORDS.forEach(cache::getUnchecked);
        now[0] += 2_000_000_000;
        Print.values(cache.get("kiwi"), cache.stats().hitCount(), cache.stats().evictionCount(), cache.asMap());
        Cache<String, String> weak = CacheBuilder.from("weakKeys,softValues").build();
        Print.values(weak.get("k", () -> "v"), Suppliers.memoize(() -> ++now[0]).get());
        Print.failure(() -> weak.get("x", () -> WORDS.get(9)));
    }

    static void graphs() {
        MutableGraph<Integer> graph = GraphBuilder.directed().build();
        for (int node = 1; node < 6; node++) {
            graph.putEdge(node, node * 2 % 7);
        }
        Print.values(Graphs.hasCycle(graph), Lists.newArrayList(Traverser.forGraph(graph).breadthFirst(5)));
    }
}
