package hotcore;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;

/** A value for every locale. A locale has an entry only where it differs from those that it falls back on. */
final class LocaleTable<T> {
    /** In order. */
    private final String[] keys;
    private final Object[] values;

    /** Only the build's JVM runs this. {@code source} gives one object for values that are the same. */
    LocaleTable(Function<Locale, T> source) {
        Map<String, T> table = new TreeMap<>();
        for (Locale locale : distinctLocales()) {
            T value = source.apply(locale);
            String parent = Stream.of(keysOf(locale)).filter(table::containsKey).findFirst().orElse(null);
            if (parent == null || table.get(parent) != value) {
                table.put(keysOf(locale)[0], value);
            }
        }
        keys = table.keySet().toArray(new String[0]);
        values = table.values().toArray();
    }

    @SuppressWarnings("unchecked")
    T get(Locale locale) {
        int index = -1;
        for (String key : keysOf(locale)) {
            index = index < 0 ? Arrays.binarySearch(keys, key, String::compareTo) : index;
        }
        return (T) values[index];
    }

    /**
     * The locales for which the JDK could have data, each after those that it falls back on: every mix of the
     * scripts and countries that a language has, the few variants, and other names for languages.
     */
    static List<Locale> distinctLocales() {
        Map<String, Set<String>> scripts = new TreeMap<>();
        Map<String, Set<String>> countries = new TreeMap<>();
        Map<?, ?> aliases = (Map<?, ?>) JdkData.staticField("sun.util.cldr.CLDRBaseLocaleDataMetaInfo",
                "languageAliasMap");
        Stream.concat(Stream.of(Locale.getAvailableLocales()),
                aliases.keySet().stream().map(tag -> Locale.forLanguageTag((String) tag))).forEach(locale -> {
                    String language = locale.getLanguage();
                    scripts.computeIfAbsent(language, key -> new TreeSet<>(Set.of(""))).add(locale.getScript());
                    countries.computeIfAbsent(language, key -> new TreeSet<>(Set.of(""))).add(locale.getCountry());
                });
        List<Locale> all = new ArrayList<>();
        scripts.forEach((language, written) -> written.forEach(script -> countries.get(language).forEach(country ->
                all.add(new Locale.Builder().setLanguage(language).setScript(script).setRegion(country).build()))));
        Stream.of(Locale.getAvailableLocales()).filter(locale -> !locale.getVariant().isEmpty())
                .sorted(Comparator.comparing(Locale::toString)).forEach(all::add);
        return all;
    }

    /** From the locale itself to the root, in the order of {@code ResourceBundle.Control}. */
    private static String[] keysOf(Locale locale) {
        String plain = locale.getLanguage() + "_";
        String written = locale.getLanguage() + locale.getScript() + "_";
        String country = locale.getCountry();
        String variant = locale.getVariant().isEmpty() ? country : country + "_" + locale.getVariant();
        return new String[] {written + variant, written + country, written, plain + variant, plain + country, plain,
            "_"};
    }
}
