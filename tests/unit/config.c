/* Finding and reading plugins.conf. */
#include "unit.h"

#include <unistd.h>

static const ferry_backend_info *backend_at(size_t index)
{
    const ferry_backend_info *backend = NULL;
    assert_ok(ferry_backend_query(index, &backend));
    return backend;
}

TEST(lists_backends_in_order_without_loading_them)
{
    const char *path =
        use_config(text_of("[off]\nlibrary = \"%s\"\nenabled = no\n\n[on]\nlibrary = \"%s\"\n",
                           fake_library(), fake_library()));
    size_t count = 0;
    assert_ok(ferry_backend_count(&count));
    assert_int_equal(count, 2);
    const ferry_backend_info *off = backend_at(0);
    assert_int_equal(fake.calls, 0);
    assert_string_equal(off->name, "off");
    assert_false(off->enabled || off->loaded);
    assert_mentions(off->reason, "disabled", path);

    const ferry_backend_info *on = backend_at(1);
    assert_true(on->enabled && on->loaded);
    assert_string_equal(on->library, fake_library());
    assert_string_equal(on->config, path);
    assert_int_equal(on->device_count, 1);
    assert_invalid(ferry_backend_query(2, &on), "no backend 2");
    assert_null(on);

    ferry_device *device = NULL;
    assert_refused(ferry_device_open("off", &device), FERRY_ERR_UNAVAILABLE, "disabled");
}

TEST(reads_a_file_as_people_save_it)
{
    const char *texts[] = {
        "[name]\nlibrary = /a b/c.so",
        "\xef\xbb\xbf[name]\r\nlibrary = /a b/c.so\r\n",
        "[name]\rlibrary = /a b/c.so\r",
        "# one\n; two\n  [ Name ] # three\n\tEnabled=YES\n    library:/a b/c.so ; four\n",
        "[name]\nlibrary = \"/a b/c.so\"  \n",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        describe_case("text %zu", i);
        use_config(texts[i]);
        assert_string_equal(backend_at(0)->name, "name");
        assert_string_equal(backend_at(0)->library, "/a b/c.so");
        assert_true(backend_at(0)->enabled);
    }
    const char *long_path = text_of("/%0900d.so", 7);
    use_config(text_of("[name]\nlibrary = %s\n", long_path));
    assert_string_equal(backend_at(0)->library, long_path);
}

typedef enum habit {
    CRLF,
    MARK,
    INDENT,
    CAPITALS,
    COMMENTS,
    QUOTES,
    ON_OFF,
    NO_BREAK,
    NO_LAST_NEWLINE,
    HABITS
} habit;

static const char *typed_with(unsigned habits)
{
#define IF(habit, with, without) (habits >> (habit)&1 ? (with) : (without))
    const char *space = IF(NO_BREAK, "\xc2\xa0", " "),
               *indent = IF(INDENT, text_of("\t%s", space), "");
    const char *quote = IF(QUOTES, "\"", ""), *newline = IF(CRLF, "\r\n", "\n");
    const char *const lines[] = {
        IF(CAPITALS, "[Level-Zero]", "[level_zero]"),
        text_of("%s%s=%s%s/my libs/café.so%s", IF(CAPITALS, "Library", "library"), space, space,
                quote, quote),
        text_of("%s =%s%s%s%s", IF(CAPITALS, "ENABLED", "enabled"), space, quote,
                IF(ON_OFF, IF(CAPITALS, "Off", "off"), IF(CAPITALS, "NO", "no")), quote),
        "[second]",
        text_of("enabled = %s", IF(ON_OFF, "on", "yes")),
    };
    const char *text = text_of("%s%s%s", IF(MARK, "\xef\xbb\xbf", ""),
                               IF(COMMENTS, "; it's [mine]", ""), IF(COMMENTS, newline, ""));
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        text = text_of("%s%s%s%s%s%s", text, indent, lines[i], IF(COMMENTS, space, ""),
                       IF(COMMENTS, "# a = \"b", ""),
                       i + 1 < COUNT_OF(lines) ? newline : IF(NO_LAST_NEWLINE, "", newline));
    return text;
#undef IF
}

TEST(every_mix_of_habits_gives_the_clean_files_result)
{
    for (unsigned habits = 0; habits < 1U << HABITS; habits++) {
        describe_case("%s", typed_with(habits));
        use_config(typed_with(habits));
        const ferry_backend_info *first = backend_at(0), *second = backend_at(1);
        assert_string_equal(first->name, "level_zero");
        assert_string_equal(first->library, "/my libs/café.so");
        assert_string_equal(second->name, "second");
        assert_mentions(second->library, "/libferry_second.so");
        assert_true(!first->enabled && second->enabled);
    }
}

TEST(plugin_loads_from_a_path_that_needs_quotes)
{
    const char *link = text_of("%s/Zoë's #1 ;\xc2\xa0plugin.so", scratch_folder());
    assert_int_equal(symlink(fake_library(), link), 0);
    use_config(text_of("[name]\nlibrary = \"%s\" # mine\n", link));
    assert_string_equal(backend_at(0)->library, link);
    assert_int_equal(backend_at(0)->device_count, 1);
}

static ferry_status count_in(const char *text, size_t *count)
{
    use_config(text);
    return ferry_backend_count(count);
}

TEST(limits_are_exact)
{
    size_t count = 0;
    assert_ok(count_in(text_of("\xef\xbb\xbf#%04095d\r\n[a]", 0), &count));
    assert_refused(count_in(text_of("[a]\n#%04096d\n", 0), &count), FERRY_ERR_LIMIT,
                   ".conf:2:", "too long", "4096");

    char *blank = memset(test_memory(65538), '\n', 65536);
    assert_ok(count_in(blank, &count));
    blank[65536] = '\n';
    assert_refused(count_in(blank, &count), FERRY_ERR_LIMIT, ".conf", "65536");
    setenv("FERRY_PLUGINS_CONF", "/dev/zero", 1);
    assert_refused(ferry_backend_count(&count), FERRY_ERR_LIMIT, "/dev/zero", "65536");

    const char *sections = "";
    for (size_t i = 0; i < 64; i++)
        sections = text_of("%s[b%zu]\n", sections, i);
    assert_ok(count_in(sections, &count));
    assert_int_equal(count, 64);
    assert_refused(count_in(text_of("%s[last]", sections), &count), FERRY_ERR_LIMIT,
                   ".conf:65:", "64");
}

TEST(utf_16_file_is_named_as_such)
{
    static const char text[] = "\xff\xfe[\0a\0]\0\n";
    FILE *file = fopen(use_config(""), "we");
    assert_int_equal(fwrite(text, sizeof text, 1, file), 1);
    fclose(file);
    assert_invalid(ferry_backend_count(&(size_t){0}), ".conf:1:", "UTF-16");
}

TEST(mistakes_name_their_line)
{
    static const struct {
        const char *text, *cause;
    } mistakes[] = {
        {"[a]\nlibary = x.so\n", "libary"},
        {"\nlibrary = x.so\n", "before any"},
        {"[a]\nenabled = maybe\n", "maybe"},
        {"[a]\n[A]\n", "repeated"},
        {"[a]\n[b\n", "section"},
        {"[a]\njust words\n", "key = value"},
        {"[a]\nlibrary =\n", "empty"},
        {"[a]\nlibrary = \"x.so\n", "quote"},
        {"[a]\nlibrary = “x.so”\n", "typographic"},
        {"[a]\r\nlibary = x.so\r\n", "libary"},
        {"[a]\n[two words]\n", "two words"},
    };
    for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
        describe_case("%s", mistakes[i].text);
        const char *path = use_config(mistakes[i].text);
        ferry_device *device = NULL;
        assert_invalid(ferry_device_open(NULL, &device), text_of("%s:2:", path), mistakes[i].cause);
    }
}

TEST(missing_or_empty_file_is_named)
{
    ferry_device *device = NULL;
    const char *empty = use_config("");
    assert_refused(ferry_device_open(NULL, &device), FERRY_ERR_UNAVAILABLE, empty, "no backend");
    setenv("FERRY_PLUGINS_CONF", text_of("%s.absent", empty), 1);
    assert_invalid(ferry_device_open(NULL, &device), text_of("%s.absent", empty),
                   "FERRY_PLUGINS_CONF");
}

TEST(variable_then_users_folder_then_installed_file)
{
    write_file("xdg/ferry/plugins.conf", "[from_xdg]\n");
    write_file("home/.config/ferry/plugins.conf", "[from_home]\n");
    setenv("XDG_CONFIG_HOME", text_of("%s/xdg", scratch_folder()), 1);
    setenv("HOME", text_of("%s/home", scratch_folder()), 1);
    assert_string_equal(backend_at(0)->name, "fake");
    unsetenv("FERRY_PLUGINS_CONF");
    assert_string_equal(backend_at(0)->name, "from_xdg");
    unsetenv("XDG_CONFIG_HOME");
    assert_string_equal(backend_at(0)->name, "from_home");
    unsetenv("HOME");
    size_t installed = 0;
    assert_ok(ferry_backend_count(&installed));
    assert_between(installed, 2, SIZE_MAX);
}

TEST(working_directory_is_never_searched)
{
    write_file("here/plugins.conf", "[planted]\n");
    write_file("here/ferry/plugins.conf", "[planted]\n");
    const char *config =
        use_config("[bare]\nlibrary = planted.so\n[relative]\nlibrary = here/planted.so\n");
    const char *link = text_of("%s/here/planted.so", scratch_folder());
    char *before = getcwd(test_memory(4096), 4096);
    assert_int_equal(symlink(fake_library(), link), 0);
    assert_int_equal(chdir(text_of("%s/here", scratch_folder())), 0);

    assert_false(backend_at(0)->loaded);
    assert_true(backend_at(1)->loaded);
    assert_string_equal(backend_at(1)->library, link);
    assert_string_equal(backend_at(1)->config, config);
    unsetenv("FERRY_PLUGINS_CONF");
    setenv("XDG_CONFIG_HOME", ".", 1);
    ferry_device *device = NULL;
    assert_refused(ferry_device_open("planted", &device), FERRY_ERR_UNAVAILABLE, "unknown backend");
    assert_int_equal(chdir(before), 0);
}
