// The flags of every command.

#include <CLI/CLI.hpp>

#include "commands.h"

namespace patchlex::cli {
namespace {

constexpr int kMany = 1'000'000'000;

class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", "patchlex " + std::string(Version()));
    app_.require_subcommand(1);

    CLI::App* train = Add("train", "Train a classifier, and estimate its accuracy", Train);
    AddData(train);
    train->add_option("-o,--output", arguments_.output, "The model file to write")->required();
    AddScreening(train);
    AddRecipe(train, false);
    train
        ->add_option("--codebook-from", arguments_.codebook,
                     "Use this model's codebook and options")
        ->type_name("MODEL")
        ->excludes("--preset", "--config", "--coder", "--seed");
    AddReport(train);
    AddJson(train);

    CLI::App* predict = Add("predict", "Classify images", Predict);
    AddModel(predict);
    AddInputs(predict);
    predict->add_option("--top", arguments_.top, "Classes to list per image")
        ->check(CLI::Range(1, kMany));
    predict
        ->add_option("--min-probability", arguments_.min_probability,
                     "Answer 'unsure' where the best class is less probable")
        ->check(CLI::Range(0.0, 1.0));
    auto* tile =
        predict
            ->add_option("--tile", arguments_.tile, "Classify each window of SIZE by SIZE pixels")
            ->check(CLI::Range(1, kMany).description(""))
            ->type_name("SIZE");
    AddPicture(predict, "The class map to draw")->needs(tile);
    AddFormat(predict, {"table", "csv", "jsonl"});

    CLI::App* test = Add("test", "Score a saved model on labelled images", Test);
    AddModel(test);
    AddData(test);
    AddReport(test);
    AddJson(test);

    CLI::App* evaluate = Add("evaluate", "Train and test on repeated splits", Evaluate);
    AddData(evaluate);
    AddScreening(evaluate);
    AddSplits(evaluate);
    AddRecipe(evaluate, false);
    AddReport(evaluate);
    AddJson(evaluate);

    CLI::App* compare = Add("compare", "Evaluate several candidates on the same splits", Compare);
    AddData(compare);
    AddScreening(compare);
    AddSplits(compare);
    AddRecipe(compare, true);
    AddReport(compare);
    AddJson(compare)->excludes(AddFormat(compare, {"table", "csv", "json"}));

    CLI::App* encode =
        Add("encode", "Write each image's vector, and list the images in row order", Encode);
    AddModel(encode);
    AddInputs(encode);
    encode->add_option("-o,--output", arguments_.output, "The .npy file to write")->required();

    CLI::App* explain = Add("explain", "Show which patches of an image decided", Explain);
    AddModel(explain);
    explain->add_option("IMAGE", arguments_.inputs, "An image file")->required()->expected(1);
    explain->add_option("--class", arguments_.label,
                        "The class to explain; by default, the predicted one");
    AddPicture(explain, "The heat map to draw");
    AddJson(explain);

    CLI::App* inspect = Add(
        "inspect", "Describe a saved model, or the rank of images' descriptors and codes", Inspect);
    AddModel(inspect);
    auto* images = inspect->add_option("INPUT", arguments_.inputs,
                                       "Image files or folders. The first image is drawn");
    inspect
        ->add_option("--region", arguments_.region,
                     "The superpixel to show; by default, the central one")
        ->needs(images);
    AddPicture(inspect, "The figure to draw")->needs(images);
    AddJson(inspect);

    Add("options", "List the presets, protocols, coders and options", ListOptions);
  }

  ExitStatus Run(int argc, char** argv) {
    try {
      app_.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
      if (error.get_exit_code() != 0 && app_.get_subcommands().empty()) std::cerr << app_.help();
      return app_.exit(error) == 0 ? kDone : kWrongUsage;
    }
    std::vector<std::string>& settings = arguments_.recipe.settings;
    if (!arguments_.protocol.empty()) {
      const Protocol& protocol = FindProtocol(arguments_.protocol);
      arguments_.rules.keep_duplicates = true;
      arguments_.plan.train_per_class = protocol.train_per_class;
      arguments_.plan.test_per_class = protocol.test_per_class;
      settings.insert(settings.begin(), "image.max_side=" + std::to_string(protocol.max_side));
    }
    if (seed_) {
      arguments_.plan.seed = *seed_;
      settings.push_back("sample.seed=" + std::to_string(*seed_));
    }
    if (has_splits_ && arguments_.plan.train_per_class == 0) {
      throw OptionError(
          "--splits needs --train-per-class or --protocol; for cross-validation, use --folds");
    }
    if (memory_) resources_.memory = ParseMemory(*memory_);
    Console console(resources_, is_quiet_);
    return command_(arguments_, console);
  }

 private:
  CLI::App* Add(const std::string& name, const std::string& help, Command command) {
    CLI::App* app = app_.add_subcommand(name, help)->callback([=, this] { command_ = command; });
    app->add_option("--threads", resources_.threads, "Threads to use; by default, all the cores");
    app->add_option("--memory", memory_, "The most to use, such as 512M or 2G; by default, half")
        ->type_name("SIZE");
    app->add_flag("-q,--quiet", is_quiet_, "Show no progress");
    return app;
  }

  void AddData(CLI::App* app) {
    app->add_option("DATA", arguments_.data,
                    "A folder with a subfolder per class, or a CSV of path, label and group")
        ->required();
  }
  void AddScreening(CLI::App* app) {
    app->add_flag("--skip-unreadable", arguments_.rules.skip_unreadable,
                  "Go on without the images that cannot be used");
    app->add_flag("--keep-duplicates", arguments_.rules.keep_duplicates,
                  "Let splits part duplicate images, as the papers do");
  }
  void AddModel(CLI::App* app) {
    app->add_option("MODEL", arguments_.model, "A model file")->required();
  }
  void AddInputs(CLI::App* app) {
    app->add_option("INPUT", arguments_.inputs, "Image files or folders")->required();
  }

  void AddReport(CLI::App* app) {
    app->add_option("--report", arguments_.report,
                    "A page to write, with the results and their images")
        ->type_name("FILE.html");
  }
  CLI::Option* AddPicture(CLI::App* app, const std::string& help) {
    return app->add_option("-o,--output", arguments_.output, help + ": .png, .jpg, .webp or .tif");
  }
  CLI::Option* AddJson(CLI::App* app) {
    return app->add_flag_callback(
        "--json", [this] { arguments_.format = "json"; }, "Print one JSON object");
  }
  CLI::Option* AddFormat(CLI::App* app, const std::vector<std::string>& formats) {
    return app->add_option("--format", arguments_.format, "The form of the output")
        ->check(CLI::IsMember(formats));
  }

  void AddRecipe(CLI::App* app, bool is_comparison) {
    Recipe& recipe = arguments_.recipe;
    const auto add_names = [&](const std::string& flag, std::vector<std::string>& names,
                               const std::vector<Choice>& choices) {
      std::string help = is_comparison ? "Any of, with commas between:" : "One of:";
      for (const Choice& choice : choices) help += " " + choice.name;
      CLI::Option* option =
          app->add_option(flag, names, help)->allow_extra_args(false)->type_name("NAME");
      is_comparison ? option->delimiter(',') : option->expected(1);
    };
    add_names("--preset", recipe.presets, Presets());
    app->add_option("--config", recipe.config, "A JSON file of options")->type_name("FILE");
    add_names("--coder", recipe.coders, Coders(true));
    app->add_option("--set", recipe.settings, "Set one option; 'patchlex options' lists them")
        ->allow_extra_args(false)
        ->type_name("STAGE.OPTION=VALUE");
    if (is_comparison) {
      app->add_option("--sweep", recipe.sweeps, "Try each value; a list goes in brackets")
          ->allow_extra_args(false)
          ->type_name("STAGE.OPTION=A,B");
    }
    app->add_option("--cache", resources_.cache, "Keep codebooks and vectors here for later runs")
        ->type_name("DIR");
    app->add_option("--seed", seed_, "The seed of every random choice; 0 by default");
  }

  void AddSplits(CLI::App* app) {
    SplitPlan& plan = arguments_.plan;
    const auto add_count = [&](const std::string& flag, int& count, int least,
                               const std::string& help) {
      return app->add_option(flag, count, help)
          ->check(CLI::Range(least, kMany).description(""))
          ->type_name("N");
    };
    auto* train = add_count("--train-per-class", plan.train_per_class, 1,
                            "Split at random, with N training images per class");
    add_count("--test-per-class", plan.test_per_class, 1,
              "Test at most N per class; by default, the rest")
        ->needs(train);
    auto* splits = add_count("--splits", plan.splits, 1, "Random splits; 5 by default")
                       ->each([this](const std::string&) { has_splits_ = true; });
    auto* folds =
        add_count("--folds", plan.folds, 2, "Cross-validate instead; 5 folds are the default");
    auto* protocol =
        app->add_option("--protocol", arguments_.protocol, "A published protocol, such as scene-15")
            ->type_name("NAME");
    folds->excludes(train, splits, protocol);
    protocol->excludes(train);
  }

  CLI::App app_{"Train an image classifier on a small folder of labelled images.", "patchlex"};
  Arguments arguments_;
  Command command_ = nullptr;
  std::optional<std::uint32_t> seed_;
  Resources resources_;
  std::optional<std::string> memory_;
  bool is_quiet_ = false;
  bool has_splits_ = false;
};

}  // namespace
}  // namespace patchlex::cli

int main(int argc, char** argv) {
  using namespace patchlex::cli;
  try {
    return CommandLine().Run(argc, argv);
  } catch (const Interrupted&) {
    Console::PrintError("interrupted");
    return kInterrupted;
  } catch (const patchlex::OptionError& error) {
    Console::PrintError(error.what());
    return kWrongUsage;
  } catch (const std::bad_alloc&) {
    Console::PrintError("out of memory");
    return kFailed;
  } catch (const std::exception& error) {
    Console::PrintError(error.what());
    return kFailed;
  }
}
