// Fits on unlabelled vehicles, then classifies new ones, with handles that free themselves.
//
//     c++ classify.cpp $(pkg-config --cflags --libs rogsure)
//
// CMakeLists.txt builds it with CMake.
#include <cstdlib>
#include <iostream>
#include <memory>
#include <stdexcept>
#include <vector>

#include <rogsure/rogsure.h>

#include "sensors.h"

namespace
{

template <typename T> using Handle = std::unique_ptr<T, void (*)(T *)>;

void check(rogsure_status status)
{
    if (status != ROGSURE_OK)
        throw std::runtime_error(rogsure_last_error());
}

// Calls a function whose last argument returns a handle, and owns the result.
template <typename T, typename Create, typename... Arguments>
Handle<T> make(Create create, void (*release)(T *), Arguments... arguments)
{
    T *handle = nullptr;
    check(create(arguments..., &handle));
    return Handle<T>(handle, release);
}

struct Vehicles {
    std::vector<int32_t> kinds;
    std::vector<double> audio, magnetic;
    Handle<rogsure_data> data; // points into the vectors

    Vehicles(int64_t count, uint64_t seed)
        : kinds(count), audio(count * AUDIO_FEATURES), magnetic(count * MAGNETIC_FEATURES),
          data(make(rogsure_data_create, rogsure_data_free, count))
    {
        simulate(count, seed, kinds.data(), audio.data(), magnetic.data());
        check(
            rogsure_data_add_view_f64(data.get(), audio.data(), AUDIO_FEATURES, AUDIO_FEATURES, 1));
        check(rogsure_data_add_view_f64(data.get(), magnetic.data(), MAGNETIC_FEATURES,
                                        MAGNETIC_FEATURES, 1));
    }
};

Handle<rogsure_uos> learn(const Vehicles &seen, int64_t clusters)
{
    const auto config = make(rogsure_config_create, rogsure_config_free);
    check(rogsure_config_set_int(config.get(), "clusters", clusters));
    const auto model = make(rogsure_fit, rogsure_model_free, seen.data.get(), config.get());
    return make(rogsure_model_uos, rogsure_uos_free, model.get());
}

// A failure unwinds through the handles made so far, and frees them.
void show_a_refusal(const Vehicles &seen)
{
    try {
        learn(seen, -1);
    } catch (const std::runtime_error &error) {
        std::cout << "refused: " << error.what() << '\n';
        return;
    }
    throw std::logic_error("a negative number of clusters was accepted");
}

} // namespace

int main()
{
    try {
        const Vehicles seen(200, 1);
        show_a_refusal(seen);
        const auto uos = learn(seen, KINDS);
        const auto predictor =
            make(rogsure_predictor_create, rogsure_predictor_free, uos.get(), nullptr);

        const int64_t count = 100;
        const Vehicles fresh(count, 2);
        std::vector<int32_t> labels(count);
        check(rogsure_predict(predictor.get(), fresh.data.get(), labels.data(), nullptr, count));

        double accuracy = 0;
        check(rogsure_accuracy(fresh.kinds.data(), labels.data(), count, &accuracy));
        std::cout << "accuracy: " << accuracy << '\n';
        return accuracy > 0.95 ? EXIT_SUCCESS : EXIT_FAILURE;
    } catch (const std::exception &error) {
        std::cerr << error.what() << '\n';
        return EXIT_FAILURE;
    }
}
