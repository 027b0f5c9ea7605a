import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.commons.lang3.*;
import org.apache.commons.lang3.builder.*;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.commons.lang3.math.Fraction;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.commons.lang3.mutable.MutableInt;
import org.apache.commons.lang3.time.DurationFormatUtils;
import org.apache.commons.lang3.time.StopWatch;
import org.apache.commons.lang3.tuple.*;

/** Apache Commons Lang 3. */
public class UsesLang {
    private static final class Part implements Comparable<Part> {
        final String name;
        final int[] sizes;

        Part(String name, int... sizes) {
            this.name = name;
            this.sizes = sizes;
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Part && new EqualsBuilder().append(name, ((Part) other).name)
                    .append(sizes, ((Part) other).sizes).isEquals();
        }

        @Override
        public int hashCode() {
            return new HashCodeBuilder(17, 37).append(name).append(sizes).toHashCode();
        }

        @Override
        public int compareTo(Part other) {
            return new CompareToBuilder().append(name, other.name).append(sizes, other.sizes).toComparison();
        }

        String show(ToStringStyle style) {
            return new ToStringBuilder(this, style).append("name", name).append("sizes", sizes).toString();
        }
    }

    public static void main(String[] arguments) {
        strings();
        arrays();
        builders();
        numbers();
        tuples();
        others();
    }

    static void strings() {
        String text = "  the quick  brown fox ";
        Print.values(StringUtils.isBlank(" \t"), StringUtils.normalizeSpace(text), StringUtils.split(text));
        Print.values(StringUtils.capitalize("élan"), StringUtils.swapCase("Hello Ünï"), StringUtils.reverse("a😀b"));
        Print.values(StringUtils.abbreviate(text, 12), StringUtils.center("x", 7, "-="), StringUtils.leftPad("7", 3));
        Print.values(StringUtils.join(List.of(1, 2, 3), ", "), StringUtils.join(new int[] {4, 5}, ';'));
        Print.values(StringUtils.substringsBetween("[a][bc]", "[", "]"), StringUtils.countMatches(text, "o"));
        Print.values(StringUtils.splitByCharacterTypeCamelCase("parseHTTPResponse2"), StringUtils.upperCase("ß"));
        Print.values(StringUtils.replaceEach(text, new String[] {"quick", "fox"}, new String[] {"slow", "dog"}));
        Print.values(StringUtils.difference("abcde", "abxyz"), StringUtils.containsIgnoreCase(text, "BROWN"));
        Print.values(StringUtils.stripAccents("Crème brûlée"), RegExUtils.replaceAll(text, "\\s+(\\w)", "_$1"));
        Print.values(CharSetUtils.squeeze("bookkeeper", "k-o"), CharUtils.unicodeEscaped('é'));
    }

    static void arrays() {
        int[] numbers = ArrayUtils.addAll(new int[] {3, 1}, 4, 1, 5);
        ArrayUtils.reverse(numbers);
        Print.values(numbers, ArrayUtils.removeAllOccurrences(numbers, 1), ArrayUtils.toObject(numbers));
        String[] words = ArrayUtils.insert(1, ArrayUtils.toArray("a", "d"), "b", "c");
        Print.values(ArrayUtils.add(words, "e"), ArrayUtils.subarray(words, 1, 3), ArrayUtils.remove(words, 0));
        Print.values(ArrayUtils.toString(new long[][] {{1}, {2, 3}}), ArrayUtils.isSorted(words));
        Print.values(ArrayUtils.toMap(new String[][] {{"k", "v"}, {"x", "y"}}), ArrayUtils.indexesOf(numbers, 1));
        Print.failure(() -> ArrayUtils.remove(numbers, 9));
    }

    static void builders() {
        Part bolt = new Part("bolt", 4, 6);
        Print.values(bolt.equals(new Part("bolt", 4, 6)), bolt.hashCode(), bolt.compareTo(new Part("bolt", 4, 8)));
        Print.values(bolt.show(ToStringStyle.SHORT_PREFIX_STYLE), bolt.show(ToStringStyle.JSON_STYLE));
    }

    static void numbers() {
        Fraction sum = Fraction.getFraction("1 2/3").add(Fraction.getFraction(0.375));
        Print.values(sum, sum.toProperString(), sum.pow(-2), sum.doubleValue());
        Print.failure(() -> Fraction.getFraction(1, 0));
        for (String number : List.of("0x1F", "12L", "1.5f", "1e400", "123456789012345678901")) {
            Print.values(NumberUtils.createNumber(number), NumberUtils.createNumber(number).getClass());
        }
        Print.values(NumberUtils.toInt("x", -1), NumberUtils.max(2.5, 7, -1), NumberUtils.toScaledBigDecimal(2.675));
        Range<Integer> range = Range.between(10, 1);
        Print.values(range, range.contains(5), range.intersectionWith(Range.between(8, 20)), range.fit(40));
        Print.values(new BitField(0x70).setValue(0xff, 2), BooleanUtils.toBoolean("yes"));
    }

    static void tuples() {
        MutablePair<String, MutableInt> count = MutablePair.of("n", new MutableInt());
        count.right.add(3);
        Print.values(count, Pair.of(1, "a").compareTo(Pair.of(1, "b")), Triple.of(1, 'b', 3.0).toString("%3$s %1$s"));
    }

    static void others() {
        Print.values(ObjectUtils.firstNonNull(null, "b"), ObjectUtils.median(5, 1, 3), ObjectUtils.mode(1, 2, 2));
        Print.values(EnumUtils.getEnumIgnoreCase(TimeUnit.class, "days"), EnumUtils.getEnumList(TimeUnit.class));
        Print.values(ClassUtils.getShortClassName(Part[].class), ClassUtils.primitiveToWrapper(int.class));
        Print.values(ExceptionUtils.getRootCauseMessage(new Error(new IllegalStateException("deep"))));
        Print.values(DurationFormatUtils.formatDurationWords(93_784_000, true, true));
        Print.values(StopWatch.createStarted().isStarted(), SystemUtils.isJavaVersionAtLeast(JavaVersion.JAVA_1_8));
        Print.values(RandomStringUtils.random(12, 0, 0, true, true, null, new java.util.Random(1)));
        Print.failure(() -> Validate.notEmpty("", "the %s is empty", "name"));
    }
}
