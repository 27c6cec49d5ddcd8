// patchlex._core: the public C++ API, one to one.

#include <nanobind/stl/function.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <cstring>

#include "arrays.h"
#include "job.h"
#include "patchlex/patchlex.h"

namespace patchlex::python {
namespace {

using Inputs = std::vector<InputArrays>;

// A file's name need not be UTF-8.
nb::str ToText(std::string_view text) {
  return nb::steal<nb::str>(
      PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "backslashreplace"));
}

void Warn(const std::vector<std::string>& remarks) {
  for (const std::string& remark : remarks)
    nb::module_::import_("warnings").attr("warn")(ToText(remark), nb::arg("stacklevel") = 2);
}

void TranslateError(const std::exception_ptr& pointer, void* /*payload*/) {
  try {
    std::rethrow_exception(pointer);
  } catch (const Error& error) {
    const bool is_about_file = dynamic_cast<const FileError*>(&error) != nullptr;
    PyErr_SetObject(is_about_file ? PyExc_OSError : PyExc_ValueError, ToText(error.what()).ptr());
  }
}

void BindOptions(nb::module_& module) {
  nb::class_<Choice>(module, "Choice")
      .def_ro("name", &Choice::name)
      .def_ro("summary", &Choice::summary);
  module.def("presets", Presets);
  module.def("coders", Coders, nb::arg("with_auto") = false);

  nb::class_<OptionInfo>(module, "OptionInfo")
      .def_ro("name", &OptionInfo::name)
      .def_ro("help", &OptionInfo::help)
      .def_ro("value", &OptionInfo::value)
      .def_ro("whole", &OptionInfo::whole)
      .def_prop_ro("domain", &OptionInfo::Domain);

  nb::class_<Options>(module, "Options")
      .def(nb::init<std::string_view>())
      .def("set", [](Options& self, std::string_view name,
                     const std::string& text) { self.Set(name, text); })
      .def("infos", [](const Options& self) { return std::vector(self.list()); })
      .def("__getstate__", &Options::ToJson)
      .def("__setstate__", [](Options& self, std::string_view json) {
        new (&self) Options(Options().SetJson(json));
      });
}

void BindJobs(nb::module_& module) {
  module.def("parse_memory", ParseMemory);
  nb::class_<Job>(module, "Job")
      .def(
          "__init__",
          [](Job* self, int threads, const decltype(Job::write)& write, bool in_place,
             std::int64_t memory, const std::optional<std::filesystem::path>& cache,
             const nb::object& scheduler) {
            const auto workers = scheduler.is_none()
                                     ? nullptr
                                     : WorkersOf(std::make_shared<PythonCluster>(scheduler));
            new (self) Job{{threads, memory, cache.value_or(""), workers}, write, in_place};
          },
          nb::arg("threads"), nb::arg("write").none(), nb::arg("in_place"), nb::arg("memory") = 0,
          nb::arg("cache") = nb::none(), nb::arg("scheduler") = nb::none())
      .def_prop_ro("threads", [](const Job& self) { return Context(self.resources).threads(); });

  nb::class_<Parcel>(module, "Parcel")
      .def("__sizeof__", [](const Parcel& self) { return self.bytes().size(); })
      .def("__getstate__",
           [](const Parcel& self) { return nb::bytes(self.bytes().data(), self.bytes().size()); })
      .def("__setstate__", [](Parcel& self, const nb::bytes& bytes) {
        new (&self) Parcel({bytes.c_str(), bytes.size()});
      });
  module.def("run_task", [](const nb::bytes& task, const std::vector<const Parcel*>& inputs) {
    const std::string_view view(task.c_str(), task.size());
    return new Parcel(WithoutGil([&] { return RunTask(view, inputs); }));
  });
}

void BindModel(nb::module_& module) {
  module.def("load_dataset", [](const std::filesystem::path& path) {
    const Dataset dataset = LoadDataset(path);
    std::vector<std::filesystem::path> paths;
    std::vector<std::string> labels;
    for (std::size_t i = 0; i < dataset.inputs.size(); ++i) {
      paths.push_back(std::get<std::filesystem::path>(dataset.inputs[i]));
      labels.push_back(dataset.classes[dataset.labels[i]]);
    }
    Warn(dataset.remarks);
    return std::tuple(paths, labels, dataset.groups);
  });

  nb::class_<Prediction>(module, "Prediction")
      .def_ro("scores", &Prediction::scores)
      .def_ro("probabilities", &Prediction::probabilities)
      .def_ro("novelty", &Prediction::novelty)
      .def_prop_ro("is_novel", &Prediction::is_novel);

  nb::class_<Estimate>(module, "Estimate")
      .def_ro("value", &Estimate::value)
      .def_ro("low", &Estimate::low)
      .def_ro("high", &Estimate::high);

  nb::class_<BlockInfo>(module, "BlockInfo")
      .def_ro("name", &BlockInfo::name)
      .def_ro("weight", &BlockInfo::weight);

  nb::class_<Explanation>(module, "Explanation")
      .def_ro("label", &Explanation::label)
      .def_ro("probability", &Explanation::probability)
      .def_ro("score", &Explanation::score)
      .def_ro("bias", &Explanation::bias)
      .def_ro("kinds", &Explanation::kinds)
      .def("heat", [](const Explanation& self) { return ToArray(self.heat); })
      .def("patches",
           [](const Explanation& self) {
             return nb::bytes(self.patches.data(), std::span(self.patches).size_bytes());
           })
      .def("draw", [](const Explanation& self, const Model& model, const InputArrays& input) {
        return ToArray(WithoutGil([&] { return Draw(self, model, ViewOf(input)); }).pixels);
      });

  nb::class_<Model>(module, "Model")
      .def_static(
          "train",
          [](const Inputs& inputs, const std::vector<int>& labels,
             const std::vector<std::string>& classes, const std::string& label_type,
             const std::vector<int>& groups, const Options& options, bool keep_duplicates,
             const std::optional<Model>& codebook, const Job& job) {
            const Dataset dataset{classes, ViewsOf(inputs), labels, label_type, groups};
            const Screened screened = job.Run([&](const Context& context) {
              return Screen(dataset, {&options, 1},
                            {.keep_duplicates = keep_duplicates, .plans_training = !codebook},
                            context);
            });
            Warn(screened.remarks);
            return job.Run([&](const Context& context) {
              return codebook ? codebook->Retrain(screened, options, context)
                              : Model::Train(screened, options, context);
            });
          },
          nb::arg("inputs"), nb::arg("labels"), nb::arg("classes"), nb::arg("label_type"),
          nb::arg("groups"), nb::arg("options"), nb::arg("keep_duplicates"),
          nb::arg("codebook").none(), nb::arg("job"))
      .def_static("train_encoder",
                  [](const Inputs& inputs, const Options& options, const Job& job) {
                    return job.Run([&](const Context& context) {
                      return Model::TrainEncoder(ViewsOf(inputs), options, context);
                    });
                  })
      .def_static(
          "load",
          [](const std::filesystem::path& path) {
            return Model::Load(path, Context({.memory = INT64_MAX}));
          },
          nb::call_guard<nb::gil_scoped_release>())
      .def("save", &Model::Save, nb::call_guard<nb::gil_scoped_release>())
      .def("predict",
           [](const Model& self, const Inputs& inputs, const Job& job) {
             return job.Run(
                 [&](const Context& context) { return self.Predict(ViewsOf(inputs), context); });
           })
      .def("encode",
           [](const Model& self, const Inputs& inputs, const Job& job) {
             return ToArray(job.Run(
                 [&](const Context& context) { return self.Encode(ViewsOf(inputs), context); }));
           })
      .def(
          "explain",
          [](const Model& self, const InputArrays& input, const std::optional<std::string>& label) {
            return WithoutGil([&] { return Explain(self, ViewOf(input), label); });
          },
          nb::arg("input"), nb::arg("label").none())
      .def_prop_ro("classes", &Model::classes)
      .def_prop_ro("label_type", &Model::label_type)
      .def_prop_ro("options", [](const Model& self) { return Options(self.options()); })
      .def_prop_ro(
          "blocks", [](const Model& self) { return self.blocks(); }, nb::rv_policy::move)
      .def_prop_ro("vector_size", &Model::vector_size)
      .def_prop_ro("c", [](const Model& self) { return self.summary().c; })
      .def_prop_ro(
          "estimate", [](const Model& self) { return self.summary().estimate; },
          nb::rv_policy::move)
      .def("__getstate__",
           [](const Model& self) {
             const std::string bytes = self.ToBytes();
             return nb::bytes(bytes.data(), bytes.size());
           })
      .def("__setstate__", [](Model& self, const nb::bytes& bytes) {
        new (&self) Model(Model::FromBytes({bytes.c_str(), bytes.size()}));
      });
}

void BindVocabulary(nb::module_& module) {
  nb::class_<SolveSummary>(module, "SolveSummary", "How low-rank sparse coding ended on one group.")
      .def_ro("group", &SolveSummary::region)
      .def_ro("descriptors", &SolveSummary::descriptors)
      .def_ro("words", &SolveSummary::words)
      .def_ro("iterations", &SolveSummary::iterations)
      .def_ro("converged", &SolveSummary::converged)
      .def_ro("primal_residual", &SolveSummary::primal_residual)
      .def_ro("dual_residual", &SolveSummary::dual_residual)
      .def_ro("objective", &SolveSummary::objective)
      .def_ro("rank", &SolveSummary::rank)
      .def("__getstate__", [](const SolveSummary& self) { return nb::bytes(&self, sizeof(self)); })
      .def("__setstate__",
           [](SolveSummary& self, const nb::bytes& bytes) {
             if (bytes.size() != sizeof(self))
               throw DataError("the summary is from another version");
             std::memcpy(&self, bytes.data(), sizeof(self));
           })
      .def("__repr__", [](const SolveSummary& self) {
        return nb::str(
                   "SolveSummary(group={}, converged={}, iterations={}, objective={:.6g}, rank={})")
            .format(self.region, self.converged, self.iterations, self.objective, self.rank);
      });

  nb::class_<Vocabulary>(module, "Vocabulary")
      .def("__init__",
           [](Vocabulary* self, const std::map<std::string, InArray<float, 2>>& arrays,
              const Options& options) {
             Vocabulary::Tensors tensors;
             for (const auto& [name, array] : arrays) tensors[name] = Matrix<float>(ViewOf(array));
             new (self) Vocabulary(std::move(tensors), options);
           })
      .def_static(
          "learn",
          [](const InArray<float, 2>& descriptors, const OptionalMatrix& words,
             const Options& options, const Job& job) {
            return job.Run([&](const Context& context) {
              return Vocabulary::Learn(ViewOf(descriptors), options, context, ViewOf(words));
            });
          },
          nb::arg("descriptors"), nb::arg("words").none(), nb::arg("options"), nb::arg("job"))
      .def("encode",
           [](const Vocabulary& self, const DescriptorArrays& descriptors, bool summarises,
              const Job& job) {
             std::vector<SolveSummary> summaries;
             Codes codes = job.Run([&](const Context& context) {
               return self.Encode(ViewOf(descriptors), context, summarises ? &summaries : nullptr);
             });
             return std::tuple(
                 std::tuple(ToArray(std::move(codes.weights)), ToArray(std::move(codes.indices)),
                            ToArray(std::move(codes.row_starts))),
                 codes.is_dense, summaries);
           })
      .def("pool",
           [](const Vocabulary& self, const DescriptorArrays& descriptors, const Options& options) {
             return ToArray(WithoutGil([&] { return self.Pool(ViewOf(descriptors), options); }));
           })
      .def("tensors", [](const Vocabulary& self) {
        std::map<std::string, OutArray<float>> arrays;
        for (const auto& [name, tensor] : self.tensors()) arrays[name] = ToArray(tensor);
        return arrays;
      });
}

void BindStages(nb::module_& module) {
  module.def("load_image", [](const InputArrays& image, const Options& options) {
    return ToArray(WithoutGil([&] { return LoadImage(ViewOf(image), options); }));
  });
  module.def("dense_sift", [](const InputArrays& image, const Options& options) {
    Descriptors descriptors = WithoutGil([&] { return ComputeDenseSift(ViewOf(image), options); });
    return std::pair(ToArray(std::move(descriptors.values)),
                     ToArray(std::move(descriptors.positions)));
  });
  module.def("superpixels", [](const InputArrays& image, const Options& options) {
    return ToArray(WithoutGil([&] { return ComputeSuperpixels(ViewOf(image), options); }));
  });
  module.def("regions_at", [](const InArray<int, 2>& map, const InArray<float, 2>& positions) {
    return ToArray(RegionsAt(ViewOf(map), ViewOf(positions)));
  });
  module.def(
      "pool",
      [](int words, const InArray<std::int64_t, 1>& row_starts, const InArray<int, 1>& indices,
         const InArray<float, 1>& weights, const OptionalMatrix& positions,
         const Options& options) {
        const auto copy = [](const auto& array) {
          return std::vector(array.data(), array.data() + array.size());
        };
        return ToArray(WithoutGil([&] {
          return PoolCodes({words, copy(row_starts), copy(indices), copy(weights)},
                           ViewOf(positions), options);
        }));
      },
      nb::arg("words"), nb::arg("row_starts"), nb::arg("indices"), nb::arg("weights"),
      nb::arg("positions").none(), nb::arg("options"));
}

}  // namespace

NB_MODULE(_core, module) {
  nb::set_leak_warnings(false);  // Objects that outlive the interpreter are the user's business.
  nb::register_exception_translator(TranslateError);
  module.def("version", Version);
  BindOptions(module);
  BindJobs(module);
  BindModel(module);
  BindVocabulary(module);
  BindStages(module);
}

}  // namespace patchlex::python
